#pragma once

#include <cstdint>

namespace kfft::detail {

/// Makes this thread treat denormals as 0 for a scope, and restores its mode afterwards. Fading sound drives power
/// into that range, where arithmetic is many times slower.
class denormal_guard {
public:
    denormal_guard() : saved_(mode()) { set_mode(saved_ | flush_bits); }
    // The status flags are left as they are, because changing them stalls the processor.
    ~denormal_guard() { set_mode((mode() & ~flush_bits) | (saved_ & flush_bits)); }
    denormal_guard(const denormal_guard&) = delete;
    denormal_guard& operator=(const denormal_guard&) = delete;

private:
#if defined(__SSE__)
    static constexpr std::uint64_t flush_bits = 0x8040;
    static std::uint64_t mode() {
        return __builtin_ia32_stmxcsr();
    }
    static void set_mode(std::uint64_t bits) {
        __builtin_ia32_ldmxcsr(static_cast<unsigned>(bits));
    }
#elif defined(__aarch64__)
    static constexpr std::uint64_t flush_bits = 1U << 24;
    static std::uint64_t mode() {
        std::uint64_t bits = 0;
        asm volatile("mrs %0, fpcr" : "=r"(bits));
        return bits;
    }
    static void set_mode(std::uint64_t bits) {
        asm volatile("msr fpcr, %0" : : "r"(bits) : "memory");
    }
#else
    static constexpr std::uint64_t flush_bits = 0;
    static std::uint64_t mode() {
        return 0;
    }
    static void set_mode(std::uint64_t) {}
#endif

    std::uint64_t saved_;
};

}  // namespace kfft::detail
