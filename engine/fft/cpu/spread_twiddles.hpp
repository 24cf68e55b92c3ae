#pragma once

#include "fft/cpu/line_fft.hpp"
#include "fft/roots.hpp"

namespace kfft::detail::cpu {

/// The twiddles of a spreading pass, in the order it reads them: for each vector of columns, a row for each output
/// but the first. Immutable.
template <class Real>
struct spread_twiddles {
    spread_twiddles(std::size_t lanes, std::size_t radix, std::size_t outputs, std::size_t columns)
        : rows(2 * lanes * divide_up(columns, lanes) * (outputs - 1)) {
        const unit_roots roots(radix * columns);
        std::size_t index = 0;
        for (std::size_t next = 0; next < columns; next += lanes)
            for (std::size_t k = 1; k < outputs; ++k)
                for (std::size_t lane = 0; lane < lanes; ++lane)
                    rows.set_in_rows(index++, lanes, roots[k * (pulled_back(next, lanes, columns) + lane)]);
    }

    aligned_buffer<Real> rows;
};

}  // namespace kfft::detail::cpu
