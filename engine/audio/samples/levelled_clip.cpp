#include "audio/samples/levelled_clip.hpp"

#include "audio/samples/sample_converter.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace kfft::detail {
namespace {

/// Under this peak, the floor of -200 dB would take what a float's precision still shows.
constexpr double least_plain_peak = 1e-5;
/// Times input-gain, every analysis takes this peak, and the floor of a clip that is lowered to it is still a float.
constexpr double highest_plain_peak = 0x1p35;
/// An offset this many times a channel's range would leave a float 20 bits for the signal.
constexpr double dwarfing_ratio = 16;

constexpr std::size_t piece_size = 1024;

/// The span of the valid samples of a channel.
struct sample_range {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void add(std::span<const double> samples) {
        for (const double sample : samples)
            if (std::abs(sample) <= largest_sample) {
                low = std::min(low, sample);
                high = std::max(high, sample);
            }
    }
    [[nodiscard]] double peak() const { return std::max({-low, high, 0.0}); }
    [[nodiscard]] bool is_wide() const { return (high - low) * dwarfing_ratio > peak(); }
    [[nodiscard]] double dwarfing_offset() const { return high > low && !is_wide() ? (low + high) / 2 : 0; }
};

/// Whether the options say themselves what is too quiet to count.
bool has_own_floor(const numbers_plan& plan) {
    const scale_part& scale = plan.chain.scale;
    return plan.chain.source.bands.root_guard > 0 ||
           (scale.unit == unit::db && (plan.resolved.is_set(opt::log_floor) || scale.floor != scale_part{}.floor));
}

audio_format as_native_floats(audio_format format) {
    format.sample = native_floats;
    return format;
}

}  // namespace

std::optional<levelling> levelling_for(const numbers_plan& plan, const audio_block& clip, survey kind,
                                       checkpoint& progress) {
    const input_part& input = plan.chain.source.input;
    const audio_format& format = input.stored.format;
    if (format.sample.encoding != sample_encoding::floating_point || clip.planes.empty())
        return std::nullopt;
    const double least = has_own_floor(plan) ? 0 : least_plain_peak;
    const double highest = highest_plain_peak / std::max(input.gain, 1.0);
    const bool may_shift = input.removes_mean && format.sample.bytes == sizeof(double);

    std::vector<sample_range> ranges(format.channels);
    double peak = 0;
    const auto is_ordinary = [&] { return peak >= least && peak <= highest; };
    const auto has_seen_enough = [&] {
        return kind == survey::brief && is_ordinary() &&
               (!may_shift || std::ranges::all_of(ranges, &sample_range::is_wide));
    };
    const sample_converter converter(format);
    const unsigned first_channel = input.stored.only_channel.value_or(0);
    const unsigned end_channel = input.stored.only_channel ? first_channel + 1 : format.channels;
    std::array<double, piece_size> piece;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::size_t first = 0, count = 0; first < clip.length && !progress.stopped() && !has_seen_enough();
         first += count) {
        // The first few samples mostly tell.
        count = std::min({first + 16, piece_size, clip.length - first});
        for (unsigned channel = first_channel; channel < end_channel; ++channel) {
            converter.read_floats({clip.planes, clip.offset + first, count}, channel, piece.data());
            ranges[channel].add(std::span(piece).first(count));
            peak = std::max(peak, ranges[channel].peak());
            progress.pass(count);
        }
    }

    levelling change;
    for (const sample_range& range : ranges)
        change.offsets.push_back(may_shift ? range.dwarfing_offset() : 0);
    if (peak == 0 || is_ordinary())
        return std::ranges::any_of(change.offsets, [](double offset) { return offset != 0; }) ? std::optional(change)
                                                                                              : std::nullopt;
    // The factor itself must be a double.
    change.exponent = peak < least ? std::min(-std::ilogb(peak), 1000) : std::ilogb(highest / peak);
    change.reference = peak < least ? peak : 1;
    return change;
}

numbers_plan levelled_plan(const option_set& options, const audio_format& format, const levelling& change) {
    numbers_plan plan(options, as_native_floats(format));
    const double gain = std::ldexp(1.0, change.exponent);
    plan.chain.sample_unit = 1 / gain;
    scale_part& scale = plan.chain.scale;
    if (scale.unit == unit::db) {
        const int degree = scale.takes_magnitudes ? 1 : 2;
        scale.floor = std::max(scale.floor * std::pow(change.reference * gain, degree), limits::log_floor);
        scale.offset -= scale.per_decade * degree * std::log10(gain);
    }
    if (std::optional<double>& guard = plan.chain.source.bands.root_guard)
        *guard = std::ldexp(*guard, 2 * change.exponent);
    return plan;
}

clip_samples::clip_samples(const audio_block& stored, const audio_format& format, const levelling& change)
    : stored_(stored), format_(format), change_(&change), piece_(format.channels * piece_size),
      planes_(format.channels) {}

audio_block clip_samples::from(std::size_t first) {
    if (change_ == nullptr)
        return {stored_.planes, stored_.offset + first, stored_.length - first};
    if (first < first_ || first >= end_)
        level(first);
    for (std::size_t channel = 0; channel < planes_.size(); ++channel)
        planes_[channel] = &piece_[channel * piece_size];
    return {planes_, first - first_, end_ - first};
}

void clip_samples::level(std::size_t first) {
    first_ = first;
    end_ = std::min(first + piece_size, stored_.length);
    const sample_converter converter(format_);
    const double gain = std::ldexp(1.0, change_->exponent);
    std::array<double, piece_size> samples{};
    for (unsigned channel = 0; channel < format_.channels; ++channel) {
        converter.read_floats({stored_.planes, stored_.offset + first, end_ - first}, channel, samples.data());
        // The analysis warns of each NaN, and counts it as silence.
        std::ranges::transform(
            samples, &piece_[channel * piece_size], [&, offset = change_->offsets[channel]](double sample) {
                return std::abs(sample) <= largest_sample ? static_cast<float>((sample - offset) * gain)
                                                          : std::numeric_limits<float>::quiet_NaN();
            });
    }
}

}  // namespace kfft::detail
