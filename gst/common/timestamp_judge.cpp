#include "gst/common/timestamp_judge.hpp"

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

constexpr GstClockTime longest_hold = GST_SECOND;
constexpr std::size_t most_held = 1024;

}  // namespace

timestamp_judge::verdict timestamp_judge::hold(GstBuffer* buffer, GstClockTime duration) {
    const GstClockTime elapsed = std::exchange(held_duration_, held_duration_ + duration);
    // A pool may have too few buffers to spare any.
    held_.emplace_back(buffer->pool != nullptr ? gst_buffer_copy_deep(buffer) : gst_buffer_ref(buffer));
    if (held_.size() > 1 && elapsed != 0 && GST_BUFFER_PTS_IS_VALID(buffer)) {
        const GstClockTime first = held_.front()->pts;
        const GstClockTime error = distance(buffer->pts, first + elapsed);
        // Timestamps that stand still are off by all that has elapsed, however little that is.
        if (error <= std::min(jitter, elapsed / 4))
            return verdict::believe;
        if (error > jump || buffer->pts == first)
            return verdict::ignore;
        has_disagreed_ = error > jitter;
    }
    return elapsed >= longest_hold || held_.size() >= most_held ? best_guess() : verdict::pending;
}

timestamp_judge::verdict timestamp_judge::best_guess() const {
    return has_disagreed_ ? verdict::ignore : last_;
}

std::vector<buffer_ptr> timestamp_judge::release(verdict given) {
    last_ = given;
    held_duration_ = 0;
    has_disagreed_ = false;
    return std::exchange(held_, {});
}

}  // namespace kfft::gst
