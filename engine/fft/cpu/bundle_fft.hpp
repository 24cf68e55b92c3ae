#pragma once

#include "fft/cpu/aligned_buffer.hpp"
#include "fft/cpu/cost_model.hpp"
#include "fft/roots.hpp"

#include <cstdint>
#include <vector>

namespace kfft::detail::cpu {

/// Transforms every lane of a bundle of a smooth number of rows. The passes work in place, which halves what the
/// cache must hold, and the last one undoes their digit reversal as it writes. Immutable.
template <class Real>
class bundle_fft {
public:
    /// run_in_place() takes `count` bundles, one after the other.
    bundle_fft(const simd::kernel_set<Real>* kernels, std::size_t rows, std::size_t count = 1)
        : lanes_(kernels->lanes), rows_(rows), count_(count) {
        std::vector<std::size_t> radices = choose_radices(*kernels, rows);
        last_radix_ = radices.back();
        last_ = &kernels->radix[last_radix_];
        radices.pop_back();

        const unit_roots roots(rows);
        output_rows_ = {0};
        std::size_t span = rows;
        for (const std::size_t radix : radices) {
            const std::size_t blocks = rows / span;
            span /= radix;
            passes_.push_back({kernels->radix[radix].inner, radix, span, make_twiddles(roots, radix, span, blocks)});
            std::vector<std::uint32_t> refined;
            for (const std::uint32_t row : output_rows_)
                for (std::size_t digit = 0; digit < radix; ++digit)
                    refined.push_back(static_cast<std::uint32_t>(row + digit * blocks));
            output_rows_ = std::move(refined);
        }

        order_.resize(rows);
        for (std::size_t row = 0; row < count * rows; row += last_radix_)
            own_rows_.push_back(static_cast<std::uint32_t>(row));
        for (std::size_t g = 0; g < output_rows_.size(); ++g) {
            for (std::size_t j = 0; j < last_radix_; ++j)
                order_[output_rows_[g] + j * output_rows_.size()] = static_cast<std::uint32_t>(g * last_radix_ + j);
        }
    }

    /// Writes output k as row k of a matrix. Rows shorter than a vector must be split. The bundle is used up.
    void run(Real* bundle, simd::complex_array<Real> first_row, std::size_t row_length) const {
        const auto last = first_row.im == nullptr ? last_->last_interleaved
                                                  : (row_length < lanes_ ? last_->last_partial : last_->last_split);
        descend(bundle, 0, rows_, 1, last, {first_row, row_length, output_rows_.data(), output_rows_.size()});
    }

    /// Leaves output k in row order()[k].
    void run_in_place(Real* bundle) const {
        const std::size_t at_once = passes_.empty() || is_cached(count_ * rows_) ? count_ : 1;
        for (std::size_t done = 0; done < count_; done += at_once, bundle += 2 * lanes_ * rows_)
            descend(bundle, 0, rows_, at_once, last_->last_split,
                    {{bundle, bundle + lanes_}, 2 * lanes_, own_rows_.data(), 1});
    }

    [[nodiscard]] const std::vector<std::uint32_t>& order() const { return order_; }

private:
    using last_pass = typename simd::radix_kernels<Real>::last_pass;

    struct pass {
        decltype(simd::radix_kernels<Real>::inner) kernel;
        std::size_t radix;
        std::size_t span;
        aligned_buffer<Real> twiddles;
    };

    static aligned_buffer<Real> make_twiddles(const unit_roots& roots, std::size_t radix, std::size_t span,
                                              std::size_t blocks) {
        aligned_buffer<Real> twiddles(2 * span * (radix - 1));
        for (std::size_t i = 0; i < span; ++i)
            for (std::size_t k = 1; k < radix; ++k)
                twiddles.set_interleaved(i * (radix - 1) + k - 1, roots[i * k * blocks]);
        return twiddles;
    }

    [[nodiscard]] bool is_cached(std::size_t rows) const {
        constexpr std::size_t cached_bytes = std::size_t{16} << 10;
        return rows * 2 * lanes_ * sizeof(Real) <= cached_bytes;
    }

    /// Depth first until a block fits the first-level cache, then pass by pass.
    void descend(Real* block, std::size_t level, std::size_t rows, std::size_t blocks, last_pass last,
                 simd::destination<Real> to) const {
        for (; level < passes_.size(); ++level) {
            const pass& step = passes_[level];
            step.kernel(block, step.twiddles.data(), step.span, blocks);
            if (!is_cached(rows) && level + 1 < passes_.size()) {
                for (std::size_t part = 0; part < step.radix; ++part, to.rows += step.span / last_radix_)
                    descend(block + part * step.span * 2 * lanes_, level + 1, step.span, 1, last, to);
                return;
            }
            blocks *= step.radix;
        }
        last(block, blocks, to);
    }

    std::size_t lanes_;
    std::size_t rows_;
    std::size_t count_;
    std::vector<pass> passes_;
    std::size_t last_radix_ = 1;
    const simd::radix_kernels<Real>* last_ = nullptr;
    /// For each butterfly of the last pass, the index of its first output, and the row where it starts.
    std::vector<std::uint32_t> output_rows_;
    std::vector<std::uint32_t> own_rows_;
    std::vector<std::uint32_t> order_;
};

}  // namespace kfft::detail::cpu
