// What the analysis needs to work on several floats at once.
#pragma once

#include <kfft/backend.hpp>

#include <array>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <vector>

namespace kfft::detail {

using float4 = float __attribute__((vector_size(16)));

inline float4 load4(const float* at) {
    float4 lanes;
    std::memcpy(&lanes, at, sizeof lanes);
    return lanes;
}

#if defined(__x86_64__)
template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] auto run_with_avx2(Loop loop) {
    return loop();
}
#endif

/// Runs a loop, compiled a second time for AVX2 where the CPU has it. Without FMA, both give the same bits.
template <class Loop>
auto vectorised(Loop loop) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2"))
        return run_with_avx2(loop);
#endif
    return loop();
}

/// Σ term(i), in several sums so that no addition waits for the last.
template <class Term>
auto sum_of(std::size_t count, Term term) {
    using sum = std::common_type_t<double, decltype(term(0))>;
    return vectorised([=] {
        constexpr std::size_t ways = 8;
        std::array<sum, ways> parts{};
        std::size_t i = 0;
        for (; i + ways <= count; i += ways)
#pragma GCC unroll 8
            for (std::size_t way = 0; way < ways; ++way)
                parts[way] += term(i + way);
        for (; i < count; ++i)
            parts[0] += term(i);
        return std::accumulate(parts.begin(), parts.end(), sum{});
    });
}

/// Wide loads from it do not straddle cache lines.
using aligned_floats = std::vector<float, aligned_allocator<float>>;

}  // namespace kfft::detail
