#pragma once

#include <cstddef>

namespace kfft::test {

/// How often this thread has called operator new. Link count_allocations.cpp, which replaces it.
[[nodiscard]] std::size_t allocations_so_far();

/// Makes one allocation of this thread throw, after `spared` have succeeded.
void fail_allocation_after(std::size_t spared);
/// Whether it came to that.
[[nodiscard]] bool end_failing_allocation();

template <class Call>
[[nodiscard]] std::size_t count_allocations(Call call) {
    const std::size_t before = allocations_so_far();
    call();
    return allocations_so_far() - before;
}

}  // namespace kfft::test
