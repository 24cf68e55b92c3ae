// Normalizes each of a frame's values over the frames of the packet.
#include "audio/steps/step.hpp"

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

class band_statistics final : public audio_step {
public:
    explicit band_statistics(const step_setting& setting)
        : audio_step(step_reach::packet), kind_(setting.parts.packet.norm), frame_size_(setting.size) {}

    void note(std::span<const float> frames, std::size_t own) override {
        if (own == 0)
            return;
        if (count_ == 0) {
            first_.assign(frames.data(), frames.data() + frame_size_);
            sums_.assign(frame_size_, 0);
            squares_.assign(frame_size_, 0);
        }
        vectorised([&] { add_up(frames.first(own * frame_size_), first_, sums_.data(), squares_.data()); });
        count_ += own;
    }

    void apply(std::span<float> frames, float*) override {
        if (count_ == 0)
            return;
        if (means_.empty())
            settle();
        vectorised([&] { shift_and_scale(frames, frame_size_, means_.data(), gains_.data()); });
    }

    void reset() override {
        count_ = 0;
        means_.clear();
    }

private:
    void settle() {
        const auto count = static_cast<double>(count_);
        gains_.assign(frame_size_, 1);
        means_.resize(frame_size_);
        for (std::size_t i = 0; i < frame_size_; ++i) {
            means_[i] = static_cast<float>(first_[i] + sums_[i] / count);
            const double variance = std::max(0.0, squares_[i] - sums_[i] * sums_[i] / count) / std::max(1.0, count - 1);
            if (kind_ == band_norm::mean_std)
                gains_[i] = static_cast<float>(1 / (std::sqrt(variance) + deviation_guard));
        }
    }

    band_norm kind_;
    std::size_t frame_size_;
    std::size_t count_ = 0;
    /// Differences from the first frame keep the variance exact where the mean is much larger than the deviation.
    std::vector<float> first_;
    std::vector<double> sums_;
    std::vector<double> squares_;
    std::vector<float> means_;
    std::vector<float> gains_;
};

}  // namespace

step_ptr make_band_norm(const step_setting& setting) {
    return setting.parts.packet.norm != band_norm::none ? std::make_unique<band_statistics>(setting) : nullptr;
}

}  // namespace kfft::detail
