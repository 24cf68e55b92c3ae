#pragma once

#include <kfft/recording.hpp>

#include <span>
#include <vector>

namespace kfft::detail {

/// An impulse response at a stream's rate, and the ways that its channels take.
struct fitted_response {
    /// One that changes nothing.
    explicit fitted_response(unsigned stream_channels);
    /// Throws kfft::error for a response that does not fit.
    fitted_response(const recording& response, double rate, unsigned stream_channels);

    /// One input's share of an output, by the numbers of their channels.
    struct route {
        unsigned from;
        unsigned to;
        unsigned through;
    };

    [[nodiscard]] std::size_t length() const { return taps.front().size(); }
    /// Those of the taps from `first` on that exist, up to this count.
    [[nodiscard]] std::span<const float> part(unsigned channel, std::size_t first, std::size_t count) const;

    unsigned channels;
    /// Route n leads to channel n modulo their count.
    std::vector<route> routes;
    std::vector<std::vector<float>> taps;
    /// How many taps lie before the response's own start, because resampling has spread it.
    std::size_t lead = 0;
};

}  // namespace kfft::detail
