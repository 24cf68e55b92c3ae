#pragma once

#include <kfft/option_info.hpp>

#include <gst/gst.h>

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

namespace kfft::gst {

/// Frequencies as float32, which at a radio's could not tell the bins apart unless they count from the centre.
[[nodiscard]] std::vector<float> offsets_from(double centre, std::span<const double> frequencies);

/// One element's properties, as an adapter over the engine's options. Safe between threads.
class property_store {
public:
    /// Adds the options of some jobs to a class, whose accessors must then call set() and get(). A choice of backend
    /// brings the read-only `active-backend`, and an analysis of audio `frequencies`.
    static void install(GObjectClass* type, job_set jobs);

    /// Shows in get() at once, and in snapshot() after commit().
    void set(const char* name, const GValue* value);
    void commit();
    void get(guint id, const char* name, GValue* value) const;

    [[nodiscard]] option_set snapshot() const;
    /// Whether commit() was called since the last time this returned true. Takes no lock.
    [[nodiscard]] bool take_change() { return changed_.load() && changed_.exchange(false); }

    /// Sets the read-only properties, and notifies of those that change.
    void publish(GObject* owner, const std::string& backend, std::span<const double> frequencies);

private:
    mutable std::mutex mutex_;
    option_set options_;
    option_set committed_;
    std::atomic<bool> changed_ = true;
    std::string backend_;
    std::vector<float> frequencies_;
};

}  // namespace kfft::gst
