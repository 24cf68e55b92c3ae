// All that kfft needs from OpenCL or CUDA. Whatever fails throws backend_error.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kfft::detail::gpu {

struct device_limits {
    std::size_t group_size = 1;
    std::size_t local_bytes = 0;
    std::size_t buffer_bytes = 0;
    bool has_f64 = false;
    /// Whether a buffer's handle is an address, to which offsets can be added.
    bool has_addresses = false;
    /// Floats in a register where the device is a CPU, and 0 elsewhere.
    unsigned simd_floats = 0;
};

/// Memory on a device. One that is made from a handle only borrows it, and so wraps someone else's memory.
class buffer {
public:
    /// A CUdeviceptr or a cl_mem, of the context that it will be used in.
    explicit buffer(std::uintptr_t handle) : handle_(handle) {}
    virtual ~buffer() = default;

    [[nodiscard]] std::uintptr_t handle() const { return handle_; }

private:
    std::uintptr_t handle_;
};

/// Host memory that a device reaches without staging, so that transfers are fast and do not block their caller. It
/// keeps its device open, and any thread may destroy it.
class pinned_memory {
public:
    virtual ~pinned_memory() = default;
    [[nodiscard]] virtual std::byte* data() const = 0;
};

/// One thread at a time.
class kernel {
public:
    virtual ~kernel() = default;
    /// Below the device's limit where the kernel needs many registers.
    std::size_t largest_group = 1;
};

/// Safe to share between threads.
class program {
public:
    virtual ~program() = default;
    [[nodiscard]] virtual std::unique_ptr<kernel> find(const char* name) const = 0;
};

/// Where rows of bytes lie: in a buffer, or with none in the host's memory.
struct location {
    const buffer* memory = nullptr;
    /// The first row's offset in the buffer, or its address in the host.
    std::uintptr_t first = 0;
    /// Bytes from one row to the next; 0 if they have no gaps.
    std::size_t stride = 0;

    [[nodiscard]] static location on_host(const void* first, std::size_t stride = 0) {
        return {nullptr, reinterpret_cast<std::uintptr_t>(first), stride};
    }
    [[nodiscard]] void* host_address() const { return reinterpret_cast<void*>(first); }
};

struct transfer {
    location from;
    location to;
    std::size_t row_bytes = 0;
    std::size_t rows = 1;

    [[nodiscard]] std::size_t stride_of(const location& side) const { return std::max(side.stride, row_bytes); }
    [[nodiscard]] bool has_gaps() const { return rows > 1 && std::max(from.stride, to.stride) > row_bytes; }
};

/// A kernel takes its job, then its buffers, then local memory if it uses any.
struct launch_shape {
    std::size_t groups = 1;
    std::size_t group_size = 1;
    std::size_t local_bytes = 0;
};

/// A point in the work of the queue that made it. It can be marked again and again.
class fence {
public:
    virtual ~fence() = default;
};

/// Work in flight, in three streams that overlap: uploads, kernels and downloads. Each runs in order. A kernel starts
/// after the uploads before it, and a download after the kernels before it. Nothing else waits, so a buffer may be
/// used again by another stream only once a fence has passed. After a throw, and after destruction, no work is left.
/// One thread at a time.
class queue {
public:
    virtual ~queue() = default;

    virtual void upload(const transfer& rows) = 0;
    /// May block until it is done, unless the target is pinned.
    virtual void download(const transfer& rows) = 0;
    /// Takes its turn among the kernels. At least one side is on the device.
    virtual void copy(const transfer& rows) = 0;

    template <class Job>
    void launch(kernel& code, launch_shape shape, const Job& job, std::initializer_list<const buffer*> buffers) {
        start(code, shape, std::as_bytes(std::span(&job, 1)), buffers);
    }
    virtual void start(kernel& code, launch_shape shape, std::span<const std::byte> job,
                       std::span<const buffer* const> buffers) = 0;

    /// In an adopted context, holds later kernels back until the work that its owner has started so far is done.
    virtual void kernels_await_foreign_work() {}

    [[nodiscard]] virtual std::unique_ptr<fence> make_fence() = 0;
    /// Sets the fence behind all the work so far.
    virtual void mark(fence&) = 0;
    /// Sleeps until the work before the fence is done.
    virtual void host_awaits(fence&) = 0;
    /// Sleeps until all work is done.
    virtual void finish() = 0;
    /// Waits as long as any work goes on, and tells of no failure. For when the results are no longer wanted.
    virtual void drain() noexcept = 0;
};

/// Safe to share between threads. It is held by a shared_ptr, and must outlive all that it makes but pinned memory.
class device : public std::enable_shared_from_this<device> {
public:
    virtual ~device() = default;

    /// "opencl: " or "cuda: " and the device's name.
    [[nodiscard]] const std::string& description() const { return description_; }
    [[nodiscard]] const device_limits& limits() const { return limits_; }

    /// `text` is compiled after the backend's prelude, once for each list of -D options, and kept.
    [[nodiscard]] const program& compiled(std::string_view text, const std::vector<std::string>& options);
    /// Filled from `contents`, or with zeros if that is null.
    [[nodiscard]] std::unique_ptr<buffer> allocate(std::size_t bytes, const void* contents = nullptr);
    /// Aligned to 64 bytes. Null if the driver has no more, which is no failure: plain memory serves too.
    [[nodiscard]] virtual std::unique_ptr<pinned_memory> allocate_pinned(std::size_t bytes) = 0;
    [[nodiscard]] virtual std::unique_ptr<queue> make_queue() = 0;

    /// Throws, and has the next user open the device afresh.
    [[noreturn]] void fail(const std::string& reason);
    [[nodiscard]] bool failed() const { return failed_; }

protected:
    device(std::string description, device_limits limits);

    /// For a device whose programs must go before it does.
    void forget_programs() { programs_.clear(); }

    [[nodiscard]] virtual std::unique_ptr<program> build(std::string_view text,
                                                         const std::vector<std::string>& options) = 0;
    [[nodiscard]] virtual std::unique_ptr<buffer> make_buffer(std::size_t bytes, const void* contents) = 0;

private:
    std::string description_;
    device_limits limits_;
    std::atomic<bool> failed_ = false;
    std::mutex building_;
    std::map<std::pair<std::string, std::vector<std::string>>, std::unique_ptr<program>> programs_;
};

}  // namespace kfft::detail::gpu
