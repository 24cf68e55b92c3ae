#pragma once

#include <cfenv>
#include <csignal>

namespace kfft::detail::gpu {

/// Undoes what a driver does to the process while it loads and compiles: signal handlers, the signal stack, the
/// floating-point mode and the locale. Guards may nest, and overlap between threads.
class host_guard {
public:
    host_guard();
    ~host_guard();
    host_guard(const host_guard&) = delete;
    host_guard& operator=(const host_guard&) = delete;

private:
    std::fenv_t floating_point_{};
    stack_t signal_stack_{};
};

}  // namespace kfft::detail::gpu
