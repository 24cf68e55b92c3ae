#include "fft/cpu/aligned_buffer.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace kfft::detail::cpu {

std::unique_ptr<void, aligned_delete> allocate_aligned(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const bool large = bytes >= huge_page / 4;
    if (large)
        bytes = divide_up(bytes, huge_page) * huge_page;
    const std::align_val_t alignment{large ? huge_page : 128};
    void* memory = ::operator new(bytes, alignment);
#ifdef MADV_HUGEPAGE
    // Column passes touch one page per row, far more than the TLB holds. It is only advice, so failure is harmless.
    if (large)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return {memory, {alignment}};
}

}  // namespace kfft::detail::cpu
