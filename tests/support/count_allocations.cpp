#include "support/count_allocations.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

thread_local std::size_t allocations = 0;
/// The number of the allocation that fails, counted from 1.
thread_local std::size_t failing = 0;

void* allocate(std::size_t bytes, std::size_t alignment) {
    void* memory = nullptr;
    if (++allocations == failing ||
        posix_memalign(&memory, std::max(alignment, sizeof(void*)), std::max<std::size_t>(bytes, 1)) != 0)
        throw std::bad_alloc();
    return memory;
}

}  // namespace

std::size_t kfft::test::allocations_so_far() {
    return allocations;
}

void kfft::test::fail_allocation_after(std::size_t spared) {
    failing = allocations + spared + 1;
}

bool kfft::test::end_failing_allocation() {
    return allocations >= std::exchange(failing, 0);
}

void* operator new(std::size_t bytes) {
    return allocate(bytes, alignof(std::max_align_t));
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return allocate(bytes, static_cast<std::size_t>(alignment));
}
// A sanitizer has its own, which the operator delete below would not match.
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
    ++allocations;
    return std::malloc(bytes);
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
    std::free(memory);
}
