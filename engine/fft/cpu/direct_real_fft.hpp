#pragma once

#include "fft/cpu/bundle_fft.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/cpu/spread_twiddles.hpp"
#include "fft/table_cache.hpp"

namespace kfft::detail::cpu {

/// As direct_fft, for real samples. The first codelet is real and keeps only the outputs that are not mirror images,
/// so a radix of up to twice the lanes fills one bundle, and no arithmetic is left after it.
template <class Real>
class direct_real_fft final : public real_fft<Real> {
public:
    direct_real_fft(const simd::kernel_set<Real>& kernels, std::size_t radix, std::size_t columns)
        : kernels_(kernels), radix_(radix), columns_(columns),
          twiddles_(shared_table<spread_twiddles<Real>>(&kernels, spread_input::real, radix, columns)),
          rest_(shared_table<bundle_fft<Real>>(&kernels, columns)), bundle_(2 * kernels.lanes * columns) {}

    void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form form, Real* bins) override {
        kernels_.spread_real[radix_](samples, weights, twiddles_->rows.data(), columns_, bundle_.data());
        rest_->run_in_place(bundle_.data());
        kernels_.mirror(bundle_.data(), rest_->order().data(), radix_, columns_, edge_gain, form, bins);
    }

private:
    const simd::kernel_set<Real>& kernels_;
    std::size_t radix_;
    std::size_t columns_;
    std::shared_ptr<const spread_twiddles<Real>> twiddles_;
    std::shared_ptr<const bundle_fft<Real>> rest_;
    aligned_buffer<Real> bundle_;
};

}  // namespace kfft::detail::cpu
