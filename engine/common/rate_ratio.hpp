#pragma once

#include <cmath>
#include <limits>
#include <utility>

namespace kfft::detail {

/// Two sample rates as whole numbers in the same ratio, so that no count of samples drifts.
struct rate_ratio {
    /// Whole rates stay as they are. Others become the first convergent of their continued fraction that a double
    /// cannot tell from it, so 173.61 to 100 is 17361 to 10000. The rates differ by a factor of less than 2^32.
    rate_ratio(double rate, double new_rate) {
        if (rate == std::floor(rate) && new_rate == std::floor(new_rate)) {
            from = static_cast<unsigned>(rate);
            to = static_cast<unsigned>(new_rate);
            return;
        }
        constexpr long double most = std::numeric_limits<unsigned>::max();
        const long double exact = static_cast<long double>(rate) / new_rate;
        long double from_before = 0;
        long double to_before = 1;
        for (long double rest = exact; std::abs(from - exact * to) > 1e-15L * from;
             rest = 1 / (rest - std::floor(rest))) {
            const long double next_from = std::floor(rest) * from + from_before;
            const long double next_to = std::floor(rest) * to + to_before;
            if (!(next_from <= most && next_to <= most))
                break;
            from_before = std::exchange(from, static_cast<unsigned>(next_from));
            to_before = std::exchange(to, static_cast<unsigned>(next_to));
        }
    }

    unsigned from = 1;
    unsigned to = 0;
};

}  // namespace kfft::detail
