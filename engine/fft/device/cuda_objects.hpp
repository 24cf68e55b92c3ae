// What the CUDA device and its queues share.
#pragma once

#include "fft/device/cuda_api.hpp"
#include "fft/device/device.hpp"
#include "fft/device/host_guard.hpp"

namespace kfft::detail::gpu::cuda {

[[nodiscard]] std::string explain(cuda_status);

/// Calls the driver in one context. That is current only during a call, so the calling thread keeps its own.
struct context {
    device& owner;
    cuda_handle handle = nullptr;
    /// Whether someone else made it, and has work of their own in it.
    bool adopted = false;

    template <class Function, class... Arguments>
    cuda_status attempt(Function function, Arguments... arguments) const noexcept {
        if (drivers_lost_in_fork())
            return cuda_not_initialised;
        if (const cuda_status refused = cu().cuCtxPushCurrent(handle))
            return refused;
        const cuda_status status = function(arguments...);
        cuda_handle popped = nullptr;
        cu().cuCtxPopCurrent(&popped);
        return status;
    }

    template <class Function, class... Arguments>
    void call(const char* action, Function function, Arguments... arguments) const {
        check(attempt(function, arguments...), action);
    }

    void check(cuda_status status, const char* action) const {
        if (status == 0)
            return;
        require_drivers();
        owner.fail(std::string(action) + " failed (" + explain(status) + ")");
    }
};

template <class Handle>
class owned {
public:
    owned(const context& home, Handle handle, cuda_status (*release)(Handle))
        : home_(home), handle_(handle), release_(release) {}
    template <class Create, class Argument>
    owned(const context& home, const char* action, Create create, Argument argument, cuda_status (*release)(Handle))
        : home_(home), release_(release) {
        home.call(action, create, &handle_, argument);
    }
    ~owned() { home_.attempt(release_, handle_); }
    owned(const owned&) = delete;
    owned& operator=(const owned&) = delete;

    [[nodiscard]] Handle get() const { return handle_; }

private:
    const context& home_;
    Handle handle_{};
    cuda_status (*release_)(Handle);
};

struct cuda_kernel final : kernel {
    cuda_handle function = nullptr;
};

/// Whether an address lies in memory that kfft pinned, which holds for every context.
[[nodiscard]] bool is_pinned(const void* address);

[[nodiscard]] std::unique_ptr<queue> make_queue(const context&);

}  // namespace kfft::detail::gpu::cuda
