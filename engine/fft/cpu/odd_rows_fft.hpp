#pragma once

#include "fft/cpu/bundle_fft.hpp"
#include "fft/cpu/line_fft.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/table_cache.hpp"

#include <numeric>
#include <optional>

namespace kfft::detail::cpu {

/// As direct_real_fft, for an odd radix that has no real codelet. The first step sums by the definition, with one
/// output to a lane, so it fills bundles with no shuffle. Its cost grows with the radix, which may be a prime. The
/// second step sums too if the count of columns has a large prime factor.
template <class Real>
class odd_rows_fft final : public real_fft<Real> {
public:
    odd_rows_fft(const simd::kernel_table& build, std::size_t rows, std::size_t columns)
        : kernels_(odd_rows_kernels_of<Real>(&build)), lanes_(kernels_of<Real>(&build).lanes), rows_(rows),
          columns_(columns), tables_(shared_table<tables>(&kernels_of<Real>(&build), rows, columns)),
          weighted_(rows * columns + lanes_), folded_(rows * divide_up(columns, lanes_) * lanes_),
          bundle_(2 * lanes_ * columns), summed_(tables_->rest ? 0 : 2 * lanes_ * columns) {}

    void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form form, Real* bins) override {
        kernels_.fold(samples, weights, rows_, columns_, weighted_.data(), folded_.data());
        const std::size_t pairs = rows_ / 2;
        // The first bundle goes last, since it mends DC and Nyquist.
        for (std::size_t bundle = divide_up(pairs + 1, lanes_); bundle-- > 0;) {
            kernels_.sum(folded_.data(), rows_, columns_, tables_->roots.data() + 2 * lanes_ * pairs * bundle,
                         tables_->twiddles.data() + 2 * lanes_ * columns_ * bundle, bundle_.data());
            kernels_.mirror(transformed(), tables_->order.data(), rows_, columns_,
                            pulled_back(bundle * lanes_, lanes_, pairs + 1), edge_gain, form, bins);
        }
    }

private:
    const Real* transformed() {
        if (!tables_->rest) {
            kernels_.transform(bundle_.data(), columns_, tables_->column_roots.data(), summed_.data());
            return summed_.data();
        }
        if (columns_ > 1)
            tables_->rest->run_in_place(bundle_.data());
        return bundle_.data();
    }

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
            if (is_smooth(columns))
                order = rest.emplace(kernels, columns).order();
            else
                list_column_roots(columns);
        }

        void list_column_roots(std::size_t columns) {
            const std::size_t pairs = columns / 2;
            const unit_roots of_columns(columns);
            column_roots = aligned_buffer<Real>(2 * pairs * (pairs + 1));
            for (std::size_t index = 0; index < pairs * (pairs + 1); ++index)
                column_roots.set_interleaved(index, of_columns[(index / pairs + 1) * (index % pairs + 1)]);
            order.resize(columns);
            std::iota(order.begin(), order.end(), 0);
        }

        aligned_buffer<Real> roots;
        aligned_buffer<Real> twiddles;
        /// The second step has one of these two.
        std::optional<bundle_fft<Real>> rest;
        aligned_buffer<Real> column_roots;
        std::vector<std::uint32_t> order;
    };

    const simd::odd_rows_kernels<Real>& kernels_;
    std::size_t lanes_;
    std::size_t rows_;
    std::size_t columns_;
    std::shared_ptr<const tables> tables_;
    aligned_buffer<Real> weighted_;
    aligned_buffer<Real> folded_;
    aligned_buffer<Real> bundle_;
    aligned_buffer<Real> summed_;
};

}  // namespace kfft::detail::cpu
