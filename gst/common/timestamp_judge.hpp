#pragma once

#include "gst/common/outlet.hpp"

#include <vector>

namespace kfft::gst {

/// How far timestamps may stray from the count of samples for a while, and how far at all.
inline constexpr GstClockTime jitter = 40 * GST_MSECOND;
inline constexpr GstClockTime jump = 200 * GST_MSECOND;

[[nodiscard]] constexpr GstClockTime distance(GstClockTime a, GstClockTime b) {
    return a > b ? a - b : b - a;
}

[[nodiscard]] inline bool is_flagged_break(const GstBuffer* buffer) {
    return GST_BUFFER_IS_DISCONT(buffer) || GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_RESYNC);
}

/// Tells a true jump in the timestamps of audio from timestamps that are simply wrong, as GStreamer gives for FLAC with
/// blocks of varying size. After a true jump they run on with the samples, so it holds buffers back until it has seen
/// whether they do, which the very next one usually shows. One thread at a time.
class timestamp_judge {
public:
    /// Counts the samples, and gets every buffer in its order.
    class counter {
    public:
        /// Whether a buffer's timestamp is far from where the count has it.
        [[nodiscard]] virtual bool is_out_of_place(const GstBuffer* buffer) const = 0;
        /// By its samples.
        [[nodiscard]] virtual GstClockTime length_of(GstBuffer* buffer) const = 0;
        virtual void take_judged(GstBuffer* buffer, bool is_believed) = 0;

    protected:
        ~counter() = default;
    };

    timestamp_judge(counter& target, outlet& out) : target_(target), out_(out) {}

    void feed(GstBuffer* buffer);
    /// Hands on what is held, at an event that breaks the stream. Such an event explains a jump that follows it.
    void drain();
    void flush();

private:
    enum class verdict { pending, believe, ignore };

    [[nodiscard]] verdict hold(GstBuffer* buffer);
    /// For when no more buffers will come.
    [[nodiscard]] verdict best_guess() const { return has_disagreed_ ? verdict::ignore : last_; }
    void release(verdict given);

    counter& target_;
    outlet& out_;
    /// The first is the one that jumped.
    std::vector<buffer_ptr> held_;
    GstClockTime held_length_ = 0;
    /// Whether a later timestamp has failed to run on from that of the first.
    bool has_disagreed_ = false;
    bool is_break_announced_ = false;
    verdict last_ = verdict::believe;
};

}  // namespace kfft::gst
