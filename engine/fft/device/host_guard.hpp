#pragma once

#include <cfenv>
#include <csignal>

namespace kfft::detail::gpu {

/// A driver's threads do not survive a fork, so a child must leave alone every driver that its parent started.
[[nodiscard]] bool drivers_lost_in_fork();
/// False after such a fork, and for all other threads once one has begun to exit the process.
[[nodiscard]] bool drivers_usable();
/// Throws backend_error unless they are usable.
void require_drivers();

/// Undoes what a driver does to the process while it loads and compiles: signal handlers, the signal stack, the
/// floating-point mode and the locale. Guards may nest, and overlap between threads.
///
/// exit() waits until no guard is left, since it would destroy the driver's compiler in the middle of its work.
class host_guard {
public:
    /// Calls require_drivers().
    host_guard();
    ~host_guard();
    host_guard(const host_guard&) = delete;
    host_guard& operator=(const host_guard&) = delete;

private:
    std::fenv_t floating_point_{};
    stack_t signal_stack_{};
};

}  // namespace kfft::detail::gpu
