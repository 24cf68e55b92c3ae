#pragma once

#include "fft/cpu/bundle_fft.hpp"
#include "fft/cpu/line_fft.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/table_cache.hpp"

#include <numeric>

namespace kfft::detail::cpu {

/// Real samples as a matrix that is one vector wide and radix × span rows tall. The columns are transformed with no
/// shuffle, starting with a real codelet. One last pass transforms the rows that are not mirror images of others.
class matrix_real_fft final : public real_fft<float> {
public:
    matrix_real_fft(const simd::kernel_table& build, std::size_t radix, std::size_t span)
        : first_(build.lines->matrix.first[radix]), finish_(build.lines->matrix.finish), span_(span),
          tables_(shared_table<tables>(&build.f32, radix, span)),
          bundles_(tables_->stride * (radix / 2 + 1)), columns_{.bundles = bundles_.data(),
                                                                .rows = radix * span,
                                                                .places = tables_->places.data(),
                                                                .twiddles = tables_->twiddles.data(),
                                                                .period = tables_->period,
                                                                .period_twiddles = tables_->period_twiddles.data()} {}

    void forward(const float* samples, const float* weights, float edge_gain, simd::bin_form form,
                 float* bins) override {
        const tables& plan = *tables_;
        first_(samples, weights, plan.first_twiddles.data(), span_, bundles_.data(), plan.stride);
        for (std::size_t run = 0; run < plan.runs; ++run)
            plan.rest.run_in_place(bundles_.data() + run * plan.stride);
        finish_(columns_, edge_gain, form, bins);
    }

private:
    struct tables {
        tables(const simd::kernel_set<float>* kernels, std::size_t radix, std::size_t span)
            : lanes(kernels->lanes), radix(radix), rows(radix * span),
              // Bundles that would compete for cache sets lie apart, and the others go through the passes together.
              runs(2 * lanes * span * sizeof(float) % 2048 == 0 ? radix / 2 + 1 : 1),
              stride(runs > 1 ? skewed<float>(2 * lanes * span) : 2 * lanes * span),
              rest(kernels, span, (radix / 2 + 1) / runs), first_twiddles(rows) {
            const unit_roots roots(rows * lanes);
            for (std::size_t i = 0; i < span; ++i)
                for (std::size_t k = 1; k <= radix / 2; ++k)
                    first_twiddles.set_interleaved(i * radix / 2 + k - 1, roots[i * k * lanes]);
            list_places();
            list_twiddles(roots);
        }

        [[nodiscard]] bool is_mirrored(std::size_t row) const { return row % radix > radix / 2; }

        void list_places() {
            for (std::size_t row = 0; row <= rows / 2; ++row) {
                const std::size_t held = is_mirrored(row) ? rows - row : row;
                const std::size_t re = held % radix * stride + 2 * lanes * rest.order()[held / radix];
                places.push_back(static_cast<std::uint32_t>(is_mirrored(row) ? re + lanes : re));
                places.push_back(static_cast<std::uint32_t>(is_mirrored(row) ? re : re + lanes));
            }
            places.resize(places.size() + 2 * lanes);
        }

        void list_twiddles(const unit_roots& roots) {
            // Up to this size, fetching a whole table costs less than multiplying two small ones.
            constexpr std::size_t largest_whole_bytes = std::size_t{64} << 10;
            if (rows * lanes * sizeof(float) > largest_whole_bytes && rows / 2 % lanes == 0) {
                period = std::lcm(radix, lanes);
                const std::size_t count = divide_up(rows / 2, period) * lanes;
                period_twiddles = aligned_buffer<float>(2 * count);
                for (std::size_t index = 0; index < count; ++index)
                    period_twiddles.set_in_rows(index, lanes, roots[index / lanes * period * (index % lanes)]);
            }
            const std::size_t listed = period != 0 ? period : divide_up(rows / 2, lanes) * lanes;
            twiddles = aligned_buffer<float>(2 * lanes * listed);
            for (std::size_t index = 0; index < listed; ++index) {
                const std::size_t row = pulled_back(index / lanes * lanes, lanes, rows / 2) + index % lanes;
                const bool mirrored = is_mirrored(row);
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    // Exchanging the parts of a number gives i times its conjugate.
                    const std::complex<long double> root = roots[row * lane];
                    twiddles.set_in_rows(index * lanes + lane, lanes,
                                         mirrored ? std::complex(root.imag(), -root.real()) : root);
                }
            }
        }

        std::size_t lanes;
        std::size_t radix;
        std::size_t rows;
        std::size_t runs;
        std::size_t stride;
        bundle_fft<float> rest;
        aligned_buffer<float> first_twiddles;
        std::vector<std::uint32_t> places;
        aligned_buffer<float> twiddles;
        std::size_t period = 0;
        aligned_buffer<float> period_twiddles;
    };

    simd::real_matrix_kernels::first_pass first_;
    decltype(simd::real_matrix_kernels::finish) finish_;
    std::size_t span_;
    std::shared_ptr<const tables> tables_;
    aligned_buffer<float> bundles_;
    simd::transformed_columns columns_;
};

}  // namespace kfft::detail::cpu
