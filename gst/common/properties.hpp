#pragma once

#include "options/table.hpp"

#include <gst/gst.h>

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <vector>

namespace kfft::gst {

using detail::option_group;

/// One element's properties, as an adapter over the engine's options. Safe between threads.
class property_store {
public:
    /// Adds the options of some groups to a class, whose accessors must then call set() and get(). The backend's group
    /// brings the read-only `active-backend`, and that of audio `frequencies`.
    static void install(GObjectClass* type, std::span<const option_group> groups);

    /// Shows in get() at once, and in snapshot() after commit().
    void set(guint id, const GValue* value);
    void commit();
    void get(guint id, GValue* value) const;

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
