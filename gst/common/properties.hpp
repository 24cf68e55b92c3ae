#pragma once

#include "render/chart/picture.hpp"

#include <kfft/settings.hpp>

#include <gst/gst.h>

#include <atomic>
#include <mutex>
#include <set>
#include <span>
#include <vector>

namespace kfft::gst {

/// The value of every property of every element; each reads its own part.
struct element_settings {
    analysis_settings analysis{};
    render::picture_settings picture{};
    kfft::preset preset = preset::none;
    GstClockTime interval = 100 * GST_MSECOND;
    bool post_messages = true;
};

/// The sets of properties that an element can take. A property may be in several.
enum property_group : unsigned {
    /// `backend`, `device`, `n-threads` and the read-only `active-backend`.
    backend_properties = 1U << 0,
    /// With the read-only `frequencies`.
    audio_properties = 1U << 1,
    video_properties = 1U << 2,
    /// What only a stream of frames has: padding, buffers and the conventions of models.
    feature_properties = 1U << 3,
    colour_properties = 1U << 4,
    view_properties = 1U << 5,
    meter_properties = 1U << 6,
};

/// One element's properties. A preset supplies the values that were not set. Safe between threads.
class property_store {
public:
    /// Adds the properties of some groups to a class, whose accessors must then call set() and get().
    static void install(GObjectClass* type, unsigned groups);

    /// Shows in get() at once, and in snapshot() after commit().
    void set(guint id, const GValue* value);
    void commit();
    void get(guint id, GValue* value) const;

    [[nodiscard]] element_settings snapshot() const;
    /// Whether commit() was called since the last time this returned true. Takes no lock.
    [[nodiscard]] bool take_change() { return changed_.load() && changed_.exchange(false); }

    /// Sets the read-only properties, and notifies of those that change.
    void publish(GObject* owner, const std::string& backend, std::span<const double> frequencies);

private:
    mutable std::mutex mutex_;
    element_settings settings_;
    element_settings committed_;
    /// The rows that the user set.
    std::set<std::size_t> chosen_;
    std::atomic<bool> changed_ = true;
    std::string backend_;
    std::vector<float> frequencies_;
};

}  // namespace kfft::gst
