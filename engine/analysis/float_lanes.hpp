// What the analysis needs to work on several floats at once with the baseline instruction set.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <vector>

namespace kfft::detail {

using float4 = float __attribute__((vector_size(16)));

inline float4 load4(const float* at) {
    float4 lanes;
    std::memcpy(&lanes, at, sizeof lanes);
    return lanes;
}

template <class T>
struct cache_line_allocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    cache_line_allocator() = default;
    template <class Other>
    explicit cache_line_allocator(const cache_line_allocator<Other>&) {}

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
    void deallocate(T* memory, std::size_t) { ::operator delete(memory, alignment); }
    friend bool operator==(const cache_line_allocator&, const cache_line_allocator&) = default;
};

/// Wide loads from it do not straddle cache lines.
using aligned_floats = std::vector<float, cache_line_allocator<float>>;

}  // namespace kfft::detail
