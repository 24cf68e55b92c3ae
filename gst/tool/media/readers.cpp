#include "gst/tool/media/readers.hpp"

#include "gst/common/audio_format.hpp"
#include "gst/common/video_format.hpp"
#include "gst/tool/files/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::tool {
namespace {

/// A timestamp that is later than the count of samples by more than this marks a hole.
constexpr double jitter = 0.04;
/// A hole that ends after the file does, and lasts longer than this, is a damaged timestamp.
constexpr double longest_unexplained_hole = 600;

[[noreturn]] void refuse_empty_range(const time_range& range, const char* what, double end) {
    throw empty_range(range.start >= end && range.start > 0
                          ? "--start (" + decimal(range.start) + " s) is not before its end, at " + decimal(end, 3) +
                                " s"
                          : std::string("it has no ") + what + (range.end ? " between --start and --end" : ""));
}

}  // namespace

std::optional<double> expected_length(const job& work, const decoder& source) {
    const time_range& range = work.asked.range;
    const double end = std::min(source.facts().duration.value_or(INFINITY), range.end.value_or(INFINITY));
    return std::isfinite(end) && end > range.start ? std::optional(end - range.start) : std::nullopt;
}

/// Counts the file's samples, and hands on those in the range.
class sound_reader::progress {
public:
    progress(const sound_reader& reader, const sound_taker& take, bool has_sought)
        : reader_(reader), take_(take), facts_(reader.source_.facts()), awaits_time_(has_sought) {}

    /// Gives false once the range is complete.
    bool add(GstSample* sample) {
        if (GstCaps* caps = gst_sample_get_caps(sample); caps != caps_.get())
            change_format(caps);
        const gst::mapped_audio mapped(gst_sample_get_buffer(sample), info_);
        if (const std::optional<double> stamp =
                facts_.has_true_times ? reader_.source_.time_of(sample) : std::nullopt) {
            if (std::exchange(awaits_time_, false))
                count_ = std::llround(std::min(*stamp, reader_.start_) * info_.rate);
            if (*stamp > time() + jitter)
                fill_hole(*stamp);
        }
        add(mapped.block());
        return !is_complete();
    }

    void finish() {
        if (converter_)
            converter_->finish();
        if (!is_complete())
            reader_.source_.require_whole(time());
        if (!has_samples_)
            refuse_empty_range(reader_.work_.asked.range, "samples", time());
    }

    [[nodiscard]] double time() const { return origin_ + (caps_ ? double(count_) / info_.rate : 0); }

private:
    void change_format(GstCaps* caps) {
        const GstAudioInfo info = gst::audio_info_of(caps);
        if (!caps_ || !gst_audio_info_is_equal(&info, &info_)) {
            if (converter_)
                converter_->finish();
            origin_ = time();
            count_ = 0;
            info_ = info;
            converter_.emplace(info_, reader_.info_, take_);
            if (has_samples_ && (info.rate > reader_.info_.rate || info.channels > reader_.info_.channels))
                reader_.work_.warn("the format changes at " + decimal(origin_, 3) +
                                   " s, and is converted to the first one");
        }
        caps_.reset(gst_caps_ref(caps));
    }

    void fill_hole(double end) {
        const double length = end - time();
        if (length > longest_unexplained_hole && end > facts_.duration.value_or(0))
            return;
        if (end > reader_.start_ && !std::exchange(has_told_of_hole_, true))
            reader_.work_.warn(decimal(length, 3) + " s are missing at " + decimal(time(), 3) +
                               " s; holes count as silence");
        add({.length = std::size_t(std::llround(length * info_.rate))});
    }

    void add(audio_block block) {
        const std::int64_t first = std::max(count_, sample_at(reader_.start_));
        const std::int64_t end = std::min(count_ + std::int64_t(block.length), last_end());
        if (first < end) {
            converter_->push({block.planes, block.offset + std::size_t(first - count_), std::size_t(end - first)});
            has_samples_ = true;
        }
        count_ += std::int64_t(block.length);
    }

    [[nodiscard]] std::int64_t sample_at(double seconds) const {
        return std::llround((seconds - origin_) * info_.rate);
    }
    [[nodiscard]] std::int64_t last_end() const {
        const std::optional<double>& end = reader_.work_.asked.range.end;
        return end ? sample_at(*end) : INT64_MAX;
    }
    [[nodiscard]] bool is_complete() const { return caps_ && count_ >= last_end(); }

    const sound_reader& reader_;
    const sound_taker& take_;
    stream_facts facts_;
    gst::caps_ptr caps_;
    GstAudioInfo info_{};
    std::optional<steady_sound> converter_;
    /// When the present format began, and its samples since then.
    double origin_ = 0;
    std::int64_t count_ = 0;
    bool awaits_time_;
    bool has_samples_ = false;
    bool has_told_of_hole_ = false;
};

sound_reader::sound_reader(job& work, decoder& source, unsigned rate)
    : work_(work), source_(source), info_(gst::audio_info_of(source.caps())),
      start_(std::round(work.asked.range.start * info_.rate) / info_.rate) {
    if (rate != 0 && int(rate) != info_.rate) {
        const GstAudioInfo stored = info_;
        gst_audio_info_set_format(&info_, GST_AUDIO_FORMAT_F32, int(rate), stored.channels, stored.position);
    }
    info_.layout = GST_AUDIO_LAYOUT_INTERLEAVED;
}

audio_format sound_reader::format() const {
    return gst::format_of(info_);
}

void sound_reader::read(const sound_taker& take) {
    // A decoder may need the second before. Where a seek would not be exact, the samples are counted from the start.
    const stream_facts facts = source_.facts();
    const double early = std::floor(std::min(start_, facts.duration.value_or(0))) - 1;
    const bool has_sought = early > 0 && facts.seeks_exactly && source_.seek(early);

    progress done(*this, take, has_sought);
    const double first = has_sought ? early : 0;
    const double last = start_ + expected_length(work_, source_).value_or(INFINITY);
    source_.read([&](GstSample* sample) {
        work_.report((done.time() - first) / (last - first));
        return done.add(sample);
    });
    done.finish();
}

void read_frames(job& work, decoder& source, const std::function<void(const timed_frame&)>& take) {
    // Containers round their times, which must not let in a frame that only touches the range.
    constexpr double rounding = 1e-3;
    const time_range& range = work.asked.range;
    const stream_facts facts = source.facts();
    const double length = expected_length(work, source).value_or(INFINITY);
    // A decoder would cut the first frame's time to that of the seek.
    const double early = std::min(range.start, facts.duration.value_or(0)) - 1;
    if (early > 0 && facts.seeks_exactly)
        source.seek(early);

    GstVideoInfo info = gst::video_info_of(source.caps());
    std::optional<double> last_taken;
    double next_time = 0;
    bool is_complete = false;
    source.read([&](GstSample* sample) {
        const GstVideoInfo now = gst::video_info_of(gst_sample_get_caps(sample));
        const GstBuffer* buffer = gst_sample_get_buffer(sample);
        const double time = source.time_of(sample).value_or(next_time);
        const double duration = GST_BUFFER_DURATION_IS_VALID(buffer) ? seconds_of(buffer->duration)
                                : now.fps_n > 0                      ? double(now.fps_d) / now.fps_n
                                                                     : 0;
        next_time = time + duration;
        is_complete = range.end && time > range.start && time + rounding > *range.end;
        if (is_complete || (time < range.start && next_time < range.start + rounding))
            return !is_complete;
        const bool is_new = !gst_video_info_is_equal(&now, &info);
        info = now;
        take({sample, info, is_new, time, duration, std::max(0.0, time - last_taken.value_or(time - duration))});
        last_taken = time;
        work.report((time - range.start) / length);
        is_complete = range.end && next_time + rounding > *range.end;
        return !is_complete;
    });
    if (!is_complete)
        source.require_whole(next_time);
    if (!last_taken)
        refuse_empty_range(range, "frames", next_time);
}

}  // namespace kfft::tool
