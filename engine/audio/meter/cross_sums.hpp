#pragma once

#include "audio/stft/window_stream.hpp"
#include "fft/provider.hpp"

#include <complex>

namespace kfft::detail {

using aligned_bins = std::vector<std::complex<float>, aligned_allocator<std::complex<float>>>;

/// For each bin, the sums over some windows of |X|², |Y|² and X*Y.
struct cross_sums {
    explicit cross_sums(std::size_t bins) : xx(bins), yy(bins), real(bins), imaginary(bins) {}

    void clear() {
        for (std::vector<double>* sums : {&xx, &yy, &real, &imaginary})
            std::ranges::fill(*sums, 0.0);
        count = 0;
    }
    [[nodiscard]] std::complex<double> xy(std::size_t bin) const { return {real[bin], imaginary[bin]}; }

    std::vector<double> xx;
    std::vector<double> yy;
    std::vector<double> real;
    std::vector<double> imaginary;
    double count = 0;
};

/// Adds pairs of windows to such sums. One thread at a time.
class cross_transform {
public:
    /// White noise of variance 1 gives each bin a power of `gain`².
    cross_transform(const framing_part& sizes, const window_part& window, double gain, const provider& backend)
        : conditioner_({}, sizes), x_(sizes.fft_size / 2 + 1), y_(x_.size()) {
        const window_function shape = window.weights(sizes.window_size);
        std::vector<float> weights = shape.scaled(gain * shape.gain(normalization::density));
        weights.insert(weights.begin(), framing(sizes).offset, 0.0F);
        weights.resize(sizes.fft_size);
        transform_ = backend.make_window_transform({weights});
    }

    /// The sums may be of the lowest bins only. What they held counts `keep` times.
    void add(const float* x, const float* y, cross_sums& sums, double keep = 1) {
        transform_->to_complex(conditioner_.apply(x), reinterpret_cast<float*>(x_.data()));
        transform_->to_complex(conditioner_.apply(y), reinterpret_cast<float*>(y_.data()));
        vectorised([&] {
            add_products(reinterpret_cast<const float*>(x_.data()), reinterpret_cast<const float*>(y_.data()),
                         sums.xx.size(), keep, sums.xx.data(), sums.yy.data(), sums.real.data(), sums.imaginary.data());
        });
        sums.count = keep * sums.count + 1;
    }

private:
    static void add_products(const float* x, const float* y, std::size_t count, double keep, double* __restrict xx,
                             double* __restrict yy, double* __restrict real, double* __restrict imaginary) {
        for (std::size_t i = 0; i < count; ++i) {
            const float a = x[2 * i];
            const float b = x[2 * i + 1];
            const float c = y[2 * i];
            const float d = y[2 * i + 1];
            xx[i] = keep * xx[i] + (a * a + b * b);
            yy[i] = keep * yy[i] + (c * c + d * d);
            real[i] = keep * real[i] + (a * c + b * d);
            imaginary[i] = keep * imaginary[i] + (a * d - b * c);
        }
    }

    window_conditioner conditioner_;
    std::unique_ptr<window_transform> transform_;
    aligned_bins x_;
    aligned_bins y_;
};

}  // namespace kfft::detail
