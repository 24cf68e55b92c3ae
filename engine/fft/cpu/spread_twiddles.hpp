#pragma once

#include "fft/cpu/line_fft.hpp"
#include "fft/roots.hpp"

namespace kfft::detail::cpu {

enum class spread_input { complex, real };

/// The twiddles of a spreading pass, in the order it reads them: for each vector of columns, a row for each output
/// but the first. Immutable.
template <class Real>
struct spread_twiddles {
    spread_twiddles(const simd::kernel_set<Real>* kernels, spread_input input, std::size_t radix, std::size_t columns) {
        const bool is_real = input == spread_input::real;
        const std::size_t lanes = kernels->lanes;
        const std::size_t outputs = is_real ? radix / 2 + 1 : radix;
        rows = aligned_buffer<Real>(2 * lanes * divide_up(columns, lanes) * (outputs - 1));
        const unit_roots roots(radix * columns);
        std::size_t index = 0;
        for (std::size_t next = 0; next < columns; next += lanes)
            for (std::size_t k = 1; k < outputs; ++k)
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    const std::size_t column =
                        pulled_back(next, lanes, columns) + (is_real ? lane : kernels->spread_order[lane]);
                    rows.set_in_rows(index++, lanes, roots[k * column]);
                }
    }

    aligned_buffer<Real> rows;
};

}  // namespace kfft::detail::cpu
