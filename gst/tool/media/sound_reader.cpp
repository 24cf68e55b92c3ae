#include "gst/tool/media/sound_reader.hpp"

#include "gst/tool/files/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::tool {
namespace {

/// A hole that ends after the file does, and lasts longer than this, is a damaged timestamp.
constexpr double longest_unexplained_hole = 600;
/// Analysing more silence than this would seem never to end.
constexpr double longest_hole = 86400;
/// A tag at the end of a file can look like a packet or two.
constexpr double longest_tag = 0.2;

/// The zero of unsigned IQ lies half a step off.
bool is_signed_iq(const job& work, const media_file& source) {
    const AVCodecID codec = source.container().first_stream(medium::audio)->codecpar->codec_id;
    return work.asked.options[opt::iq] && (codec == AV_CODEC_ID_PCM_S8 || codec == AV_CODEC_ID_PCM_S8_PLANAR);
}

}  // namespace

sound_reader::sound_reader(job& work, media_file& source)
    : work_(work), source_(source), sound_(source.first_frame(), is_signed_iq(work, source)),
      start_(std::round(work.asked.range.start * format().rate) / format().rate), facts_(source.facts()),
      rate_(int(format().rate)), channels_(int(format().channels)) {}

bool sound_reader::read_some(const sound_taker& take) {
    if (!first_time_) {
        first_time_ = reported_ = source_.skip_towards(start_).value_or(0);
        count_ = sample_at(reported_);
    }
    if (count_ < end_sample() && read_frame(take)) {
        if (time() > reported_ + 0.25) {
            const double last = start_ + expected_length(work_, facts_).value_or(INFINITY);
            work_.report(((reported_ = time()) - *first_time_) / (last - *first_time_));
        }
        return true;
    }
    sound_.flush(take);
    if (!has_samples_)
        throw empty_range(work_.asked.range, "samples", time());
    return false;
}

bool sound_reader::read_frame(const sound_taker& take) {
    const decoded_frame decoded = source_.next();
    if (!decoded.frame) {
        finish(decoded, take);
        return false;
    }
    follow_format(*decoded.frame);
    follow_clock(decoded, take);
    if (const auto [skipped, count] = count_off(decoded.frame->nb_samples); count != 0)
        sound_.add(*decoded.frame, skipped, count, take);
    // It may be live.
    if (facts_.is_piped)
        sound_.hand_on(take);
    return true;
}

void sound_reader::follow_format(const AVFrame& frame) {
    if (frame.sample_rate == rate_ && frame.ch_layout.nb_channels == channels_)
        return;
    origin_ = time();
    count_ = 0;
    rate_ = frame.sample_rate;
    channels_ = frame.ch_layout.nb_channels;
    if (has_samples_ && (unsigned(rate_) > format().rate || unsigned(channels_) > format().channels))
        work_.warn("the format changes at " + decimal(origin_, 3) + " s, and is converted to the first one");
}

void sound_reader::follow_clock(const decoded_frame& decoded, const sound_taker& take) {
    const double length = source_.has_clock() && decoded.time ? *decoded.time - time() : decoded.lost;
    const bool is_exact = source_.counts_samples() || decoded.follows_failure;
    if (length > (is_exact ? 1e-4 : clock_jitter) &&
        (length <= longest_unexplained_hole || time() + length <= facts_.duration.value_or(0)))
        fill_hole(length, decoded.follows_failure, take);
    else if (decoded.follows_failure)
        tell_of_loss("a packet at " + decimal(time(), 3) + " s cannot be decoded, and is left out");
}

void sound_reader::finish(const decoded_frame& end, const sound_taker& take) {
    const bool has_lost_end = end.lost > longest_tag && !source_.counts_samples();
    source_.check_end(work_, time() + (has_lost_end ? end.lost : 0));
    if (has_lost_end)
        fill_hole(end.lost, true, take);
}

void sound_reader::fill_hole(double length, bool is_undecodable, const sound_taker& take) {
    const double first = time();
    const std::uint64_t count = count_off(std::llround(length * rate_)).second;
    if (count == 0)
        return;
    if (source_.counts_samples() || double(count) / rate_ > longest_hole) {
        const std::string before = decimal(std::floor(first * 100) / 100);
        const std::string after = decimal(std::ceil(time() * 100) / 100);
        throw file_error("the file is damaged, and has no sound from " + before + " to " + after + " s; " +
                         (before != "0" ? "--end " + before + " takes what comes before, and " : "") + "--start " +
                         after + " takes what follows");
    }
    tell_of_loss(decimal(length, 3) + (is_undecodable ? " s cannot be decoded at " : " s are missing at ") +
                 decimal(first, 3) + " s; holes count as silence");
    sound_.add_silence(count, rate_, take);
}

void sound_reader::tell_of_loss(const std::string& text) {
    if (!std::exchange(has_told_of_loss_, true))
        work_.warn(text);
}

std::pair<std::uint64_t, std::uint64_t> sound_reader::count_off(std::int64_t length) {
    const std::int64_t before = std::exchange(count_, count_ + length);
    const std::int64_t first = std::max(before, sample_at(start_));
    const std::int64_t end = std::min(count_, end_sample());
    has_samples_ = has_samples_ || first < end;
    return {first - before, std::max<std::int64_t>(end - first, 0)};
}

std::int64_t sound_reader::sample_at(double seconds) const {
    return std::llround((seconds - origin_) * rate_);
}

std::int64_t sound_reader::end_sample() const {
    return work_.asked.range.end ? sample_at(*work_.asked.range.end) : INT64_MAX;
}

}  // namespace kfft::tool
