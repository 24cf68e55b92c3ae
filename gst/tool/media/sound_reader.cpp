#include "gst/tool/media/sound_reader.hpp"

#include "gst/tool/files/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::tool {
namespace {

/// A hole that ends after the file does, and lasts longer than this, is a damaged timestamp.
constexpr double longest_unexplained_hole = 600;

}  // namespace

sound_reader::sound_reader(job& work, media_file& source)
    : work_(work), source_(source), sound_(source.first_frame()),
      start_(std::round(work.asked.range.start * format().rate) / format().rate), duration_(source.facts().duration),
      rate_(int(format().rate)), channels_(int(format().channels)) {}

void sound_reader::read(const sound_taker& take) {
    const double first = source_.skip_towards(start_).value_or(0);
    const double last = start_ + expected_length(work_, source_).value_or(INFINITY);
    count_ = sample_at(first);
    for (double reported = first; count_ < end_sample();) {
        const decoded_frame decoded = source_.next();
        if (!decoded.frame) {
            source_.require_whole(time());
            break;
        }
        follow_format(*decoded.frame);
        follow_clock(decoded, take);
        if (const auto [skipped, count] = count_off(decoded.frame->nb_samples); count != 0)
            sound_.add(*decoded.frame, skipped, count, take);
        if (time() > reported + 0.25)
            work_.report(((reported = time()) - first) / (last - first));
    }
    sound_.flush(take);
    if (!has_samples_)
        throw empty_range(work_.asked.range, "samples", time());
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
    const double stamp = source_.has_clock() ? decoded.time.value_or(time()) : time();
    const double length = stamp - time();
    const bool is_hole = length > (source_.counts_samples() ? 1e-4 : clock_jitter) &&
                         (length <= longest_unexplained_hole || stamp <= duration_.value_or(0));
    if (!is_hole && !decoded.follows_failure)
        return;
    // With no clock, whatever is lost moves all that follows.
    const bool matters = stamp > start_ || !is_hole;
    if (matters && source_.counts_samples())
        media_file::refuse_rest("damaged", time());
    if (matters && !std::exchange(has_told_of_loss_, true))
        work_.warn(is_hole
                       ? decimal(length, 3) + " s are missing at " + decimal(time(), 3) + " s; holes count as silence"
                       : "a packet at " + decimal(time(), 3) + " s cannot be decoded, and is left out");
    if (is_hole)
        sound_.add_silence(*decoded.frame, count_off(std::llround(length * rate_)).second, take);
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
