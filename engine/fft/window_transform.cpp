#include "fft/provider.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace kfft::detail {
namespace {

class stepwise_window_transform final : public window_transform {
public:
    stepwise_window_transform(const provider& backend, const window_setup& setup)
        : weights_(setup.weights.begin(), setup.weights.end()), edge_gain_(setup.edge_gain),
          transform_(backend.make_real_float({1, weights_.size()})), weighted_(weights_.size()),
          bins_(weights_.size() / 2 + 1) {}

    void to_complex(const float* samples, float* bins) override {
        transform(samples);
        std::memcpy(bins, bins_.data(), bins_.size() * sizeof bins_[0]);
    }

    void to_power(const float* samples, float* bins) override {
        transform(samples);
        std::transform(bins_.begin(), bins_.end(), bins,
                       [](std::complex<float> bin) { return bin.real() * bin.real() + bin.imag() * bin.imag(); });
    }

    void to_decibels(const float* samples, float* bins) override {
        to_power(samples, bins);
        power_to_decibels({bins, bins_.size()}, bins);
    }

    void many_to_decibels(const window_batch& windows, std::size_t channels, float* bins) override {
        for (std::size_t index = 0; index < windows.count; ++index)
            for (std::size_t channel = 0; channel < channels; ++channel, bins += bins_.size())
                to_decibels(windows.at(index, channel), bins);
    }

private:
    void transform(const float* samples) {
        std::transform(weights_.begin(), weights_.end(), samples, weighted_.begin(), std::multiplies<>{});
        transform_->forward(weighted_.data(), bins_.data());
        bins_.front() *= edge_gain_;
        if (weights_.size() % 2 == 0)
            bins_.back() *= edge_gain_;
    }

    std::vector<float> weights_;
    float edge_gain_;
    std::unique_ptr<real_transform<float>> transform_;
    std::vector<float> weighted_;
    std::vector<std::complex<float>> bins_;
};

}  // namespace

std::unique_ptr<window_transform> provider::make_window_transform(const window_setup& setup) const {
    return std::make_unique<stepwise_window_transform>(*this, setup);
}

}  // namespace kfft::detail
