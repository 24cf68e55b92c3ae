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
        : bin_count_(sizes.fft_size / 2 + 1) {
        const window_function shape = window.weights(sizes.window_size);
        transform_ = backend.make_window_transform(
            {conditioning_of({}, sizes), shape.scaled(gain * shape.gain(normalization::density))});
        places_.resize((transform_->best_count() + 1) / 2 * 2);
        bins_.resize(places_.size() * 2 * bin_count_);
    }

    /// Adds `count` pairs that lie a hop apart. The sums may be of the lowest bins only. What they held counts `keep`
    /// times for each pair.
    void add(const float* x, const float* y, std::size_t count, std::size_t hop_size, cross_sums& sums,
             double keep = 1) {
        while (count != 0) {
            const std::size_t pairs = std::min(count, places_.size() / 2);
            for (std::size_t pair = 0; pair < pairs; ++pair, x += hop_size, y += hop_size) {
                places_[2 * pair].samples = x;
                places_[2 * pair + 1].samples = y;
            }
            transform_->run({places_.data(), 2 * pairs}, spectrum_form::complex, bins_.data(), 2 * bin_count_);
            for (std::size_t pair = 0; pair < pairs; ++pair) {
                vectorised([&, first = &bins_[4 * pair * bin_count_]] {
                    add_products(first, first + 2 * bin_count_, sums.xx.size(), keep, sums.xx.data(), sums.yy.data(),
                                 sums.real.data(), sums.imaginary.data());
                });
                sums.count = keep * sums.count + 1;
            }
            count -= pairs;
        }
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

    std::size_t bin_count_;
    std::unique_ptr<window_transform> transform_;
    std::vector<window_place> places_;
    aligned_floats bins_;
};

}  // namespace kfft::detail
