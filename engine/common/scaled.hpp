#pragma once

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

}  // namespace kfft::detail
