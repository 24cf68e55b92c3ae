#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace kfft::detail {

/// value × factor / divisor with no overflow on the way, rounded down after `bias` is added to the product.
[[nodiscard]] inline std::uint64_t scaled(std::uint64_t value, std::uint64_t factor, std::uint64_t divisor,
                                          std::uint64_t bias = 0) {
#ifdef __SIZEOF_INT128__
    __extension__ using wide = unsigned __int128;
#else
    using wide = long double;
#endif
    return static_cast<std::uint64_t>((wide(value) * factor + bias) / divisor);
}

/// The same, rounded up.
[[nodiscard]] inline std::uint64_t scaled_up(std::uint64_t value, std::uint64_t factor, std::uint64_t divisor) {
    return scaled(value, factor, divisor, divisor - 1);
}

/// For factors that may be fractions, such as sample rates. With whole ones it is as exact as the two above.
[[nodiscard]] inline std::uint64_t scaled_by_rates(std::uint64_t value, double factor, double divisor,
                                                   bool rounds_up = false) {
    if (factor == std::floor(factor) && divisor == std::floor(divisor)) {
        const auto whole = static_cast<std::uint64_t>(divisor);
        return scaled(value, static_cast<std::uint64_t>(factor), whole, rounds_up ? whole - 1 : 0);
    }
    const double result = std::min(static_cast<double>(value) * factor / divisor, 0x1p63);
    return static_cast<std::uint64_t>(rounds_up ? std::ceil(result) : result);
}

}  // namespace kfft::detail
