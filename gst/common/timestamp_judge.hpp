#pragma once

#include "gst/common/handles.hpp"

#include <vector>

namespace kfft::gst {

/// How far timestamps may stray from the count of samples for a while, and how far at all.
inline constexpr GstClockTime jitter = 40 * GST_MSECOND;
inline constexpr GstClockTime jump = 200 * GST_MSECOND;

[[nodiscard]] constexpr GstClockTime distance(GstClockTime a, GstClockTime b) {
    return a > b ? a - b : b - a;
}

/// Tells a true jump in audio timestamps from timestamps that are simply wrong, as GStreamer gives for FLAC with blocks
/// of varying size. After a true jump they run on with the samples, so it holds buffers back until it has seen whether
/// they do, which the very next one usually shows. One thread at a time.
class timestamp_judge {
public:
    enum class verdict { pending, believe, ignore };

    /// Holds a buffer that lasts `duration` by its samples. Unless others are held, it is the one that jumped.
    [[nodiscard]] verdict hold(GstBuffer* buffer, GstClockTime duration);
    /// For when no more buffers will come.
    [[nodiscard]] verdict best_guess() const;
    /// Gives back what is held.
    [[nodiscard]] std::vector<buffer_ptr> release(verdict given);
    /// Tells of a timestamp that was in place.
    void note_agreement() { last_ = verdict::believe; }
    [[nodiscard]] bool is_holding() const { return !held_.empty(); }

private:
    std::vector<buffer_ptr> held_;
    GstClockTime held_duration_ = 0;
    /// Whether a timestamp after the first that is held has failed to run on from it.
    bool has_disagreed_ = false;
    verdict last_ = verdict::believe;
};

}  // namespace kfft::gst
