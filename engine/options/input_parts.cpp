// The parts of audio_parts.hpp that say which samples are analysed.
#include "options/audio_parts.hpp"

#include "options/limits.hpp"

#include <kfft/error.hpp>

#include <numbers>
#include <numeric>

namespace kfft::detail {
namespace {

/// What `ffmpeg -ac 1` gives each channel, but for a common factor. They are all 0 where it knows of no speakers.
std::vector<double> weights_by_position(const audio_format& format) {
    constexpr double front = std::numbers::sqrt2 / 2;
    // Left, right, centre, low frequencies, two at the back, two beside the centre, back centre, and two at the sides.
    constexpr std::array by_bit{front, front, 1.0, 0.0, 0.5, 0.5, front, front, 0.5, 0.5, 0.5};
    // For each count of channels: mono, stereo, 2.1, 4.0, 5.0, 5.1, 6.1 and 7.1.
    constexpr std::array<std::uint32_t, 9> usual{0, 0x4, 0x3, 0xb, 0x107, 0x37, 0x3f, 0x70f, 0x63f};
    std::uint32_t mask = format.channel_mask;
    if (mask == 0 && format.channels < usual.size())
        mask = usual[format.channels];
    std::vector<double> weights(format.channels);
    for (double& weight : weights) {
        const auto bit = static_cast<std::size_t>(std::countr_zero(mask));
        weight = bit < by_bit.size() ? by_bit[bit] : 0;
        mask &= mask - 1;
    }
    return weights;
}

std::vector<float> downmix_shares(const option_set& options, const audio_format& format) {
    std::vector<float> shares(format.channels, 1 / static_cast<float>(format.channels));
    if (options[opt::resampler] != resampler_style::ffmpeg)
        return shares;
    const std::vector<double> weights = weights_by_position(format);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t channel = 0; total > 0 && channel < shares.size(); ++channel)
        shares[channel] = static_cast<float>(weights[channel] / total);
    return shares;
}

channel_part complex_pair(const option_set& options, const audio_format& format) {
    if (format.channels != 2)
        throw settings_error("iq needs two channels, I and Q, but the audio has " + std::to_string(format.channels));
    if (options[opt::input_channel] != 0)
        throw settings_error("input-channel would part I from Q; leave it out, or set iq=false");
    return {.format = {format.rate, 2, format.sample}, .channels = channel_mode::average, .is_iq = true};
}

void check_rate(const char* name, double rate) {
    if (!(rate >= limits::lowest_rate && rate <= 2 * limits::frequency))
        refuse_range(name, rate, limits::lowest_rate, 2 * limits::frequency);
}

void check_conversion(double rate, const char* name, double new_rate) {
    check_rate("the sample rate", rate);
    check_rate(name, new_rate);
    require_near_rates(name, new_rate, rate);
}

}  // namespace

double analysed_rate(const option_set& options, const audio_format& format) {
    const double asked = options[opt::input_rate];
    const double rate = asked != 0 ? asked : format.rate.hertz;
    check_conversion(format.rate, "input-rate", rate);
    return rate;
}

channel_part channel_part::of(const option_set& options, const audio_format& format, bool with_phases) {
    if (format.channels < 1 || format.channels > limits::channels)
        refuse_range("the channel count", format.channels, 1, limits::channels);
    if (options[opt::iq])
        return complex_pair(options, format);
    const auto chosen = options[opt::input_channel];
    if (chosen > format.channels)
        throw settings_error(named("input-channel", chosen) + " is more than the audio's " +
                             named("count of channels", format.channels) + "; lower it, or set it to 0 for all");
    channel_part part{{format.rate, format.channels, format.sample}, options[opt::channel_mode]};
    if (format.channels == 1 || (with_phases && part.channels == channel_mode::average))
        part.channels = channel_mode::separate;
    if (chosen != 0 && format.channels > 1) {
        part.channels = channel_mode::downmix;
        part.only_channel = chosen - 1;
    } else if (part.channels == channel_mode::downmix) {
        part.shares = downmix_shares(options, format);
    }
    return part;
}

input_part input_part::of(const channel_part& stored, double rate, resampler_style style) {
    check_conversion(stored.format.rate, "the new rate", rate);
    if (rate == stored.format.rate)
        return {stored, stored};
    return {stored.as_mixed(rate), stored, style};
}

input_part input_part::of(const option_set& options, const audio_format& format, bool with_phases) {
    const double rate = analysed_rate(options, format);
    input_part part = of(channel_part::of(options, format, with_phases), rate, options[opt::resampler]);
    part.gain = options[opt::input_gain];
    part.removes_mean = options[opt::detrend] == detrend::mean;
    part.pre_emphasis = options[opt::pre_emphasis];
    part.emphasises_stream = part.pre_emphasis != 0 && options[opt::pre_emphasis_span] == emphasis_span::stream;
    return part;
}

}  // namespace kfft::detail
