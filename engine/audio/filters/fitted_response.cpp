#include "audio/filters/fitted_response.hpp"

#include "audio/samples/polyphase.hpp"
#include "common/rate_ratio.hpp"
#include "common/scaled.hpp"
#include "fft/cpu/aligned_buffer.hpp"
#include "fft/cpu/instruction_set.hpp"
#include "fft/vector_math.hpp"
#include "options/limits.hpp"

namespace kfft::detail {
namespace {

std::vector<fitted_response::route> routes_for(unsigned response_channels, unsigned channels) {
    if (response_channels == 4 && channels == 2)
        return {{0, 0, 0}, {0, 1, 1}, {1, 0, 2}, {1, 1, 3}};
    if (response_channels != 1 && response_channels != channels)
        throw settings_error("the response has " + std::to_string(response_channels) + " channels and the sound has " +
                             std::to_string(channels) +
                             "; a response needs one for all, one for each, or four for "
                             "stereo");
    std::vector<fitted_response::route> routes;
    routes.reserve(channels);
    for (unsigned channel = 0; channel < channels; ++channel)
        routes.push_back({channel, channel, channel % response_channels});
    return routes;
}

/// A resampler for sound would cut off what rings before the first sample, and keep the taps' height and not their sum.
/// This one is also shorter, since it need be flat only to 80% of the lower Nyquist frequency.
void resample(fitted_response& fitted, const recording& response, double rate) {
    const auto [from, to] = rate_ratio(response.rate(), rate);
    const double lower = std::min(1.0, double(to) / from);
    sinc_filter filter = sinc_filter::interpolator(0.8);
    filter.width = lower;
    filter.reach /= lower;
    filter.gain *= double(from) / to;
    const polyphase phases(filter, from, to, &cpu::find_instruction_set(backend_kind::automatic).floats);

    // Values have no negative numbers, so the response starts whole periods later.
    fitted.lead = static_cast<std::size_t>(filter.reach * to / from);
    const std::uint64_t periods = cpu::divide_up(fitted.lead, to);
    const std::uint64_t end = periods * to + scaled_up(response.length() - 1, to, from) + fitted.lead + 1;
    const std::size_t margin = 2 * filter.side() + 2 * cpu::divide_up(from, to);
    aligned_floats room;
    for (unsigned channel = 0; channel < response.channels(); ++channel) {
        sample_line line(phases.slack());
        line.restart(static_cast<std::int64_t>(periods * from - margin));
        line.add_silence(margin);
        std::ranges::copy(response.channel(channel), line.extend(response.length()));
        line.add_silence(margin);
        const std::span<const float> taps = phases.run(line, periods * to - fitted.lead, end, room);
        fitted.taps.emplace_back(taps.begin(), taps.end());
    }
}

/// A response that starts quietly needs less of the lead, or none.
void trim_lead(fitted_response& fitted) {
    std::size_t unneeded = fitted.lead;
    for (const std::vector<float>& taps : fitted.taps) {
        const float faint = 1e-7F * peak_of(taps.data(), sizeof(float), taps.size());
        const auto first = std::ranges::find_if(taps, [=](float tap) { return std::abs(tap) > faint; });
        unneeded = std::min(unneeded, std::size_t(first - taps.begin()));
    }
    for (std::vector<float>& taps : fitted.taps)
        taps.erase(taps.begin(), taps.begin() + std::ptrdiff_t(unneeded));
    fitted.lead -= unneeded;
}

}  // namespace

fitted_response::fitted_response(unsigned stream_channels)
    : channels(stream_channels), routes(routes_for(1, channels)), taps{{1.0F}} {}

fitted_response::fitted_response(const recording& response, double rate, unsigned stream_channels)
    : channels(stream_channels), routes(routes_for(response.channels(), channels)) {
    if (response.length() == 0)
        throw settings_error("the response has no samples");
    if (response.length() > limits::response_taps)
        throw settings_error("the response has " + std::to_string(response.length()) + " samples, and the limit is " +
                             std::to_string(limits::response_taps));
    require_near_rates("the response's rate", response.rate(), rate);
    // A tap takes 4 bytes here and 8 as a bin, and each channel keeps 8 bytes of its past for it.
    const double new_length = double(response.length()) * rate / response.rate();
    require_memory(new_length * (12 * response.channels() + 12 * channels),
                   "a response of " + number_text(std::ceil(new_length)) + " taps for " + std::to_string(channels) +
                       " channels");
    if (response.rate() != rate) {
        resample(*this, response, rate);
        trim_lead(*this);
        return;
    }
    for (unsigned channel = 0; channel < response.channels(); ++channel)
        taps.emplace_back(response.channel(channel).begin(), response.channel(channel).end());
}

std::span<const float> fitted_response::part(unsigned channel, std::size_t first, std::size_t count) const {
    first = std::min(first, length());
    return std::span(taps[channel]).subspan(first, std::min(count, length() - first));
}

}  // namespace kfft::detail
