#include "gst/common/audio_runs.hpp"

#include "gst/common/report.hpp"

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

// Beyond `jitter`, timestamps may stray up to `jump` for `patience` before a new run starts.
constexpr GstClockTime patience = GST_SECOND;
/// In reverse, each step back starts a run, however short the buffers are.
constexpr GstClockTime reverse_jump = GST_MSECOND;

bool is_flagged_break(const GstBuffer* buffer) {
    return GST_BUFFER_IS_DISCONT(buffer) || GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_RESYNC);
}

}  // namespace

audio_runs::audio_runs(const GstAudioInfo& info, listener& target, outlet& out)
    : info_(info), target_(target), out_(out), align_(gst_audio_stream_align_new(info.rate, jitter, patience)) {}

void audio_runs::set_format(const GstAudioInfo& info) {
    drain();
    info_ = info;
    split_sample_.reset();
    gst_audio_stream_align_set_rate(align_.get(), info.rate);
}

void audio_runs::feed(GstBuffer* buffer) {
    if (judge_.is_holding() && is_flagged_break(buffer))
        take_held(judge_.best_guess());
    const bool is_explained = std::exchange(is_break_announced_, false) || is_flagged_break(buffer);
    const bool jumps = GST_BUFFER_PTS_IS_VALID(buffer) && GST_CLOCK_TIME_IS_VALID(expected_) &&
                       distance(buffer->pts, expected_) > jump;
    if (!judge_.is_holding() && (!jumps || is_explained || out_.segment().rate < 0)) {
        if (GST_BUFFER_PTS_IS_VALID(buffer))
            judge_.note_agreement();
        return take(buffer, buffer->pts);
    }
    const GstClockTime duration = duration_of(mapped_audio(buffer, info_).block().length);
    if (const auto verdict = judge_.hold(buffer, duration); verdict != timestamp_judge::verdict::pending)
        take_held(verdict);
}

void audio_runs::take_held(timestamp_judge::verdict verdict) {
    const bool is_ignored = verdict == timestamp_judge::verdict::ignore;
    std::vector<buffer_ptr> held = judge_.release(verdict);
    // The buffer that showed the others to be wrong may itself be right, or be the start of a true jump.
    buffer_ptr witness;
    if (is_ignored && held.size() > 1) {
        witness = std::move(held.back());
        held.pop_back();
    }
    if (is_ignored)
        out_.warn_once("the audio's timestamps disagree with its samples buffer after buffer, so they are ignored and "
                       "time is counted in samples");
    for (const buffer_ptr& buffer : held)
        take(buffer.get(), is_ignored ? GST_CLOCK_TIME_NONE : buffer->pts);
    if (witness)
        feed(witness.get());
}

void audio_runs::take(GstBuffer* buffer, GstClockTime time) {
    const GstSegment& segment = out_.segment();
    const buffer_ptr joined = join_split_sample(buffer);
    const mapped_audio mapped(joined ? joined.get() : buffer, info_);
    audio_block block = mapped.block();
    if (block.length == 0) {
        if (GST_BUFFER_IS_DISCONT(buffer))
            end_run();
        return;
    }

    if (!GST_CLOCK_TIME_IS_VALID(time))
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

buffer_ptr audio_runs::join_split_sample(GstBuffer* buffer) {
    if (GST_BUFFER_IS_DISCONT(buffer))
        split_sample_.reset();
    if ((!split_sample_ && gst_buffer_get_size(buffer) % info_.bpf == 0) ||
        info_.layout != GST_AUDIO_LAYOUT_INTERLEAVED || gst_buffer_get_audio_meta(buffer) != nullptr)
        return nullptr;
    buffer_ptr joined(gst_buffer_ref(buffer));
    if (split_sample_)
        joined.reset(gst_buffer_append(split_sample_.release(), joined.release()));
    const gsize size = gst_buffer_get_size(joined.get());
    if (const gsize rest = size % info_.bpf; rest != 0)
        split_sample_.reset(gst_buffer_copy_region(
            joined.get(), GstBufferCopyFlags(GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_DEEP), size - rest, rest));
    return joined;
}

void audio_runs::drain() {
    while (judge_.is_holding())
        take_held(judge_.best_guess());
    end_run();
    is_break_announced_ = true;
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
    judge_ = {};
    length_ = 0;
    expected_ = GST_CLOCK_TIME_NONE;
    split_sample_.reset();
}

}  // namespace kfft::gst
