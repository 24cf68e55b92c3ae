#pragma once

#include "fft/cpu/bundle_fft.hpp"
#include "fft/cpu/line_fft.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/table_cache.hpp"

namespace kfft::detail::cpu {

/// As direct_real_fft, for an odd radix that has no real codelet. The first step sums by the definition, with one
/// output to a lane, so it fills bundles with no shuffle. Its cost grows with the radix, which may be a prime.
template <class Real>
class odd_rows_fft final : public real_fft<Real> {
public:
    odd_rows_fft(const simd::kernel_table& build, std::size_t rows, std::size_t columns)
        : kernels_(odd_rows_kernels_of<Real>(&build)), lanes_(kernels_of<Real>(&build).lanes), rows_(rows),
          columns_(columns), tables_(shared_table<tables>(&kernels_of<Real>(&build), rows, columns)),
          rest_(shared_table<bundle_fft<Real>>(&kernels_of<Real>(&build), columns)), weighted_(rows * columns + lanes_),
          folded_(rows * divide_up(columns, lanes_) * lanes_), bundle_(2 * lanes_ * columns) {}

    void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form form, Real* bins) override {
        kernels_.fold(samples, weights, rows_, columns_, weighted_.data(), folded_.data());
        const std::size_t pairs = rows_ / 2;
        // The first bundle goes last, since it mends DC and Nyquist.
        for (std::size_t bundle = divide_up(pairs + 1, lanes_); bundle-- > 0;) {
            kernels_.sum(folded_.data(), rows_, columns_, tables_->roots.data() + 2 * lanes_ * pairs * bundle,
                         tables_->twiddles.data() + 2 * lanes_ * columns_ * bundle, bundle_.data());
            if (columns_ > 1)
                rest_->run_in_place(bundle_.data());
            kernels_.mirror(bundle_.data(), rest_->order().data(), rows_, columns_,
                            pulled_back(bundle * lanes_, lanes_, pairs + 1), edge_gain, form, bins);
        }
    }

private:
    struct tables {
        tables(const simd::kernel_set<Real>* kernels, std::size_t rows, std::size_t columns) {
            const std::size_t lanes = kernels->lanes;
            const std::size_t pairs = rows / 2;
            const std::size_t bundles = divide_up(pairs + 1, lanes);
            roots = aligned_buffer<Real>(2 * lanes * pairs * bundles);
            twiddles = aligned_buffer<Real>(2 * lanes * columns * bundles);
            const unit_roots of_rows(rows);
            const unit_roots of_line(rows * columns);
            for (std::size_t bundle = 0; bundle < bundles; ++bundle)
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    const std::size_t k = pulled_back(bundle * lanes, lanes, pairs + 1) + kernels->spread_order[lane];
                    for (std::size_t j = 0; j < pairs; ++j)
                        roots.set_in_rows((bundle * pairs + j) * lanes + lane, lanes, of_rows[(j + 1) * k]);
                    for (std::size_t c = 0; c < columns; ++c)
                        twiddles.set_in_rows((bundle * columns + c) * lanes + lane, lanes, of_line[c * k]);
                }
        }

        aligned_buffer<Real> roots;
        aligned_buffer<Real> twiddles;
    };

    const simd::odd_rows_kernels<Real>& kernels_;
    std::size_t lanes_;
    std::size_t rows_;
    std::size_t columns_;
    std::shared_ptr<const tables> tables_;
    std::shared_ptr<const bundle_fft<Real>> rest_;
    aligned_buffer<Real> weighted_;
    aligned_buffer<Real> folded_;
    aligned_buffer<Real> bundle_;
};

}  // namespace kfft::detail::cpu
