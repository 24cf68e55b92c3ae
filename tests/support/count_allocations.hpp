#pragma once

#include <cstddef>

namespace kfft::test {

/// How often this thread has called operator new. Link count_allocations.cpp, which replaces it.
[[nodiscard]] std::size_t allocations_so_far();

template <class Call>
[[nodiscard]] std::size_t count_allocations(Call call) {
    const std::size_t before = allocations_so_far();
    call();
    return allocations_so_far() - before;
}

}  // namespace kfft::test
