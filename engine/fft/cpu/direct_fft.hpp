#pragma once

#include "fft/cpu/bundle_fft.hpp"
#include "fft/cpu/spread_twiddles.hpp"
#include "fft/table_cache.hpp"

namespace kfft::detail::cpu {

/// A line that fits the cache. One codelet splits it into about as many shorter transforms as a vector has lanes,
/// and transposes them into a bundle; no later pass shuffles.
template <class Real>
class direct_fft final : public line_fft<Real> {
public:
    direct_fft(const simd::kernel_set<Real>& kernels, std::size_t radix, std::size_t columns)
        : kernels_(kernels), radix_(radix), columns_(columns), stride_(skewed<Real>(2 * kernels.lanes * columns)),
          twiddles_(shared_table<spread_twiddles<Real>>(&kernels, spread_input::complex, radix, columns)),
          rest_(shared_table<bundle_fft<Real>>(&kernels, columns)), bundles_(stride_ * divide_up(radix, kernels.lanes)),
          partial_(radix < kernels.lanes ? radix * columns : 0) {}

    void forward(const Real* in, const Real* weights, simd::complex_array<Real> out) override {
        const auto& passes = kernels_.radix[radix_];
        Real* bundle = bundles_.data();
        (weights != nullptr ? passes.spread_weighted : passes.spread)(in, weights, twiddles_->rows.data(), columns_,
                                                                      bundle, stride_);
        if (radix_ < kernels_.lanes && out.im == nullptr) {
            rest_->run(bundle, partial_.write(), radix_);
            kernels_.interleave(partial_.read(), out.re, radix_ * columns_);
            return;
        }
        for (std::size_t next = 0; next < radix_; next += kernels_.lanes, bundle += stride_)
            rest_->run(bundle, advanced(out, pulled_back(next, kernels_.lanes, radix_)), radix_);
    }

    [[nodiscard]] bool takes_weights() const override { return kernels_.radix[radix_].spread_weighted != nullptr; }

    [[nodiscard]] std::size_t lanes() const override { return kernels_.lanes; }

private:
    const simd::kernel_set<Real>& kernels_;
    std::size_t radix_;
    std::size_t columns_;
    std::size_t stride_;
    std::shared_ptr<const spread_twiddles<Real>> twiddles_;
    std::shared_ptr<const bundle_fft<Real>> rest_;
    aligned_buffer<Real> bundles_;
    split_buffer<Real> partial_;
};

}  // namespace kfft::detail::cpu
