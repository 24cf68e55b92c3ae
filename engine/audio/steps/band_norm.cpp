#include "audio/steps/band_norm.hpp"

#include "common/float_lanes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace kfft::detail {
namespace {

/// NeMo's, which keeps a constant band at 0.
constexpr double deviation_guard = 1e-5;

void add_up(std::span<const float> frames, std::span<const float> first, double* __restrict sums,
            double* __restrict squares) {
    for (const float* frame = frames.data(); frame != frames.data() + frames.size(); frame += first.size())
        for (std::size_t i = 0; i < first.size(); ++i) {
            const double difference = double{frame[i]} - first[i];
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

band_statistics::band_statistics(band_norm kind, std::size_t frame_size) : kind_(kind), frame_size_(frame_size) {}

void band_statistics::add(std::span<const float> frames) {
    if (is_idle() || frames.empty())
        return;
    if (count_ == 0) {
        first_.assign(frames.data(), frames.data() + frame_size_);
        sums_.assign(frame_size_, 0);
        squares_.assign(frame_size_, 0);
    }
    vectorised([&] { add_up(frames, first_, sums_.data(), squares_.data()); });
    count_ += frames.size() / frame_size_;
}

void band_statistics::apply(std::span<float> frames) const {
    if (count_ == 0)
        return;
    const auto count = static_cast<double>(count_);
    std::vector<float> means(frame_size_);
    std::vector<float> gains(frame_size_, 1);
    for (std::size_t i = 0; i < frame_size_; ++i) {
        means[i] = static_cast<float>(first_[i] + sums_[i] / count);
        const double variance = std::max(0.0, squares_[i] - sums_[i] * sums_[i] / count) / std::max(1.0, count - 1);
        if (kind_ == band_norm::mean_std)
            gains[i] = static_cast<float>(1 / (std::sqrt(variance) + deviation_guard));
    }
    vectorised([&] { shift_and_scale(frames, frame_size_, means.data(), gains.data()); });
}

}  // namespace kfft::detail
