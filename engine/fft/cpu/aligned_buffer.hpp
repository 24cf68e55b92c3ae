#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <new>

namespace kfft::detail::cpu {

struct aligned_delete {
    std::align_val_t alignment{};
    void operator()(void* memory) const { ::operator delete(memory, alignment); }
};

/// Aligned to a cache line and, if large, backed by huge pages where the system offers them.
[[nodiscard]] std::unique_ptr<void, aligned_delete> allocate_aligned(std::size_t bytes);

/// Uninitialised Reals, so that scratch which is never used costs no memory.
template <class Real>
class aligned_buffer {
public:
    aligned_buffer() = default;
    explicit aligned_buffer(std::size_t count) : memory_(allocate_aligned(count * sizeof(Real))) {}

    [[nodiscard]] Real* data() const { return static_cast<Real*>(memory_.get()); }
    Real& operator[](std::size_t index) const { return data()[index]; }

    /// Sets element `index` of interleaved numbers.
    void set_interleaved(std::size_t index, std::complex<long double> value) const { set_in_rows(index, 1, value); }

    /// Sets element `index` of rows that hold `lanes` real parts and then their imaginary parts.
    void set_in_rows(std::size_t index, std::size_t lanes, std::complex<long double> value) const {
        Real* at = data() + 2 * index - (index & (lanes - 1));
        at[0] = static_cast<Real>(value.real());
        at[lanes] = static_cast<Real>(value.imag());
    }

private:
    std::unique_ptr<void, aligned_delete> memory_;
};

[[nodiscard]] constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
    return (count + size - 1) / size;
}

/// About as much as one job can keep in the last level of the cache.
inline constexpr std::size_t last_cache_bytes = std::size_t{16} << 20;

/// Starts fetching a row that a transform is about to visit in an order that the CPU cannot predict.
template <class Real>
void prefetch(const Real* first, std::size_t count) {
    for (std::size_t i = 0; i < count; i += 64 / sizeof(Real))
        __builtin_prefetch(first + i, 0, 2);
}

/// Lets other threads see what this one has copied past the cache. The end of a parallel_for does so for its workers.
inline void end_copies_past_cache() {
#ifdef __SSE__
    __builtin_ia32_sfence();
#endif
}

/// A stride of at least `count` Reals that is an odd number of cache-line pairs, so that arrays laid that far apart
/// do not compete for the same cache sets.
template <class Real>
[[nodiscard]] constexpr std::size_t skewed(std::size_t count) {
    constexpr std::size_t pair = 128 / sizeof(Real);
    return (divide_up(count, pair) | 1) * pair;
}

}  // namespace kfft::detail::cpu
