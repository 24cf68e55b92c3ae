#include "gst/common/timestamp_judge.hpp"

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

constexpr GstClockTime longest_hold = GST_SECOND;
constexpr std::size_t most_held = 1024;

}  // namespace

void timestamp_judge::feed(GstBuffer* buffer) {
    if (is_flagged_break(buffer))
        drain();
    const bool is_stamped = GST_BUFFER_PTS_IS_VALID(buffer);
    const bool is_explained = std::exchange(is_break_announced_, false) || out_.segment().rate < 0;
    if (held_.empty() && (!is_stamped || is_explained || !target_.is_out_of_place(buffer))) {
        if (is_stamped)
            last_ = verdict::believe;
        target_.take_judged(buffer, true);
    } else if (const verdict given = hold(buffer); given != verdict::pending) {
        release(given);
    }
}

void timestamp_judge::drain() {
    while (!held_.empty())
        release(best_guess());
    is_break_announced_ = true;
}

void timestamp_judge::flush() {
    held_.clear();
    held_length_ = 0;
    has_disagreed_ = false;
    last_ = verdict::believe;
}

timestamp_judge::verdict timestamp_judge::hold(GstBuffer* buffer) {
    const GstClockTime elapsed = std::exchange(held_length_, held_length_ + target_.length_of(buffer));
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

void timestamp_judge::release(verdict given) {
    std::vector<buffer_ptr> held = std::exchange(held_, {});
    flush();
    last_ = given;
    // The buffer that showed the others to be wrong may itself be right, or be the start of a true jump.
    buffer_ptr witness;
    if (given == verdict::ignore && held.size() > 1) {
        witness = std::move(held.back());
        held.pop_back();
    }
    if (given == verdict::ignore)
        out_.warn_once("the audio's timestamps disagree with its samples buffer after buffer, so they are ignored and "
                       "time is counted in samples");
    for (const buffer_ptr& buffer : held)
        target_.take_judged(buffer.get(), given == verdict::believe);
    if (witness)
        feed(witness.get());
}

}  // namespace kfft::gst
