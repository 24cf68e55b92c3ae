#include "gst/common/audio_runs.hpp"

#include "gst/common/report.hpp"

#include <algorithm>

namespace kfft::gst {
namespace {

// Beyond `jitter`, timestamps may stray up to `jump` for `patience` before a new run starts.
constexpr GstClockTime patience = GST_SECOND;
/// In reverse, each step back starts a run, however short the buffers are.
constexpr GstClockTime reverse_jump = GST_MSECOND;

}  // namespace

audio_runs::audio_runs(const GstAudioInfo& info, listener& target, outlet& out)
    : info_(info), target_(target), out_(out), judge_(*this, out),
      align_(gst_audio_stream_align_new(info.rate, jitter, patience)) {}

void audio_runs::set_format(const GstAudioInfo& info) {
    drain();
    info_ = info;
    joiner_.reset();
    gst_audio_stream_align_set_rate(align_.get(), info.rate);
}

bool audio_runs::is_out_of_place(const GstBuffer* buffer) const {
    return GST_CLOCK_TIME_IS_VALID(expected_) && distance(buffer->pts, expected_) > jump;
}

GstClockTime audio_runs::length_of(GstBuffer* buffer) const {
    return duration_of(mapped_audio(buffer, info_).block().length);
}

void audio_runs::take_judged(GstBuffer* buffer, bool is_believed) {
    const GstSegment& segment = out_.segment();
    const buffer_ptr joined = joiner_.join(buffer, info_);
    const mapped_audio mapped(joined ? joined.get() : buffer, info_);
    audio_block block = mapped.block();
    if (block.length == 0) {
        if (GST_BUFFER_IS_DISCONT(buffer))
            end_run();
        return;
    }

    GstClockTime time = buffer->pts;
    if (!is_believed || !GST_CLOCK_TIME_IS_VALID(time))
        time = GST_CLOCK_TIME_IS_VALID(expected_) ? expected_ : segment.start;
    if (breaks_run(buffer, time, block.length, segment.rate < 0))
        end_run();

    if (GST_CLOCK_TIME_IS_VALID(segment.stop))
        block.length = time < segment.stop ? std::min<guint64>(block.length, samples_in(segment.stop - time)) : 0;
    if (time < segment.start && length_ == 0) {
        block.offset = std::min<guint64>(block.length, samples_in(segment.start - time));
        block.length -= block.offset;
        expected_ = time + duration_of(block.offset);
        time = segment.start;
    }
    if (block.length == 0)
        return;

    if (length_ == 0) {
        anchor_ = time;
        GST_DEBUG_OBJECT(out_.element(), "a run starts at %" GST_TIME_FORMAT, GST_TIME_ARGS(time));
        target_.begin_run();
    }
    target_.take(block);
    length_ += block.length;
    expected_ = time_of(length_);
}

bool audio_runs::breaks_run(const GstBuffer* buffer, GstClockTime time, std::size_t length, bool reverse) {
    const bool broken =
        length_ == 0 || is_flagged_break(buffer) || distance(time, expected_) > (reverse ? reverse_jump : jump);
    if (broken)
        gst_audio_stream_align_mark_discont(align_.get());
    return gst_audio_stream_align_process(align_.get(), broken, time, guint(length), nullptr, nullptr, nullptr);
}

void audio_runs::drain() {
    judge_.drain();
    end_run();
}

void audio_runs::end_run() {
    if (length_ == 0)
        return;
    GST_DEBUG_OBJECT(out_.element(), "the run ends at %" GST_TIME_FORMAT ", after %" G_GUINT64_FORMAT " samples",
                     GST_TIME_ARGS(time_of(length_)), guint64{length_});
    target_.end_run();
    length_ = 0;
}

void audio_runs::flush() {
    judge_.flush();
    length_ = 0;
    expected_ = GST_CLOCK_TIME_NONE;
    joiner_.reset();
}

}  // namespace kfft::gst
