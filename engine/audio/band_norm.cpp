#include "audio/band_norm.hpp"

#include "common/float_lanes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace kfft::detail {
namespace {

/// NeMo's, which keeps a constant band at 0.
constexpr double deviation_guard = 1e-5;

/// Differences from the first frame keep the variance exact where the mean is much larger than the deviation.
void add_up(const float* frames, std::size_t count, std::size_t size, double* __restrict sums,
            double* __restrict squares) {
    for (const float* frame = frames; frame != frames + count * size; frame += size)
        for (std::size_t i = 0; i < size; ++i) {
            const double difference = double{frame[i]} - frames[i];
            sums[i] += difference;
            squares[i] += difference * difference;
        }
}

void shift_and_scale(std::span<float> frames, std::size_t size, const float* __restrict means,
                     const float* __restrict gains) {
    for (float* frame = frames.data(); frame != frames.data() + frames.size(); frame += size)
        for (std::size_t i = 0; i < size; ++i)
            frame[i] = (frame[i] - means[i]) * gains[i];
}

}  // namespace

void normalize_bands(band_norm kind, std::span<float> frames, std::size_t frame_size, std::size_t counted) {
    if (kind == band_norm::none || counted == 0)
        return;
    std::vector<double> sums(frame_size);
    std::vector<double> squares(frame_size);
    vectorised([&] { add_up(frames.data(), counted, frame_size, sums.data(), squares.data()); });

    const auto count = static_cast<double>(counted);
    std::vector<float> means(frame_size);
    std::vector<float> gains(frame_size, 1);
    for (std::size_t i = 0; i < frame_size; ++i) {
        means[i] = static_cast<float>(frames[i] + sums[i] / count);
        const double variance = std::max(0.0, squares[i] - sums[i] * sums[i] / count) / std::max(1.0, count - 1);
        if (kind == band_norm::mean_std)
            gains[i] = static_cast<float>(1 / (std::sqrt(variance) + deviation_guard));
    }
    vectorised([&] { shift_and_scale(frames, frame_size, means.data(), gains.data()); });
}

}  // namespace kfft::detail
