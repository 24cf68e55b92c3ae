// All that the planner needs from OpenCL or CUDA. Whatever fails throws backend_error.
#pragma once

#include <atomic>
#include <cstddef>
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
    bool doubles = false;
    /// Floats in a register where the device is a CPU, and 0 elsewhere.
    unsigned simd_floats = 0;
};

class buffer {
public:
    virtual ~buffer() = default;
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

/// Rows of host memory, which lie without gaps on the device.
struct row_layout {
    std::size_t row_bytes = 0;
    std::size_t rows = 1;
    std::size_t stride = row_bytes;
};

/// A kernel takes its job, then its buffers, then local memory if it uses any.
struct launch_shape {
    std::size_t groups = 1;
    std::size_t group_size = 1;
    std::size_t local_bytes = 0;
};

/// Work in flight. Kernels run in order, each after the uploads before it, and a download follows the kernels before
/// it. Nothing else waits, so transfers overlap kernels. After finish(), or a throw, the host's memory is no longer
/// in use. One thread at a time.
class queue {
public:
    virtual ~queue() = default;
    virtual void upload(const void* from, std::size_t bytes, buffer& to) = 0;
    virtual void download(const buffer& from, void* to, row_layout rows) = 0;
    virtual void finish() = 0;

    template <class Job>
    void launch(kernel& code, launch_shape shape, const Job& job, std::initializer_list<const buffer*> buffers) {
        start(code, shape, std::as_bytes(std::span(&job, 1)), buffers);
    }
    virtual void start(kernel& code, launch_shape shape, std::span<const std::byte> job,
                       std::span<const buffer* const> buffers) = 0;
};

/// Safe to share between threads. It must outlive what it makes.
class device {
public:
    virtual ~device() = default;

    /// "opencl: " or "cuda: " and the device's name.
    [[nodiscard]] const std::string& description() const { return description_; }
    [[nodiscard]] const device_limits& limits() const { return limits_; }

    /// `text` is compiled after the backend's prelude, once for each list of -D options, and kept.
    [[nodiscard]] const program& compiled(std::string_view text, const std::vector<std::string>& options);
    /// Filled from `contents`, or with zeros if that is null.
    [[nodiscard]] std::unique_ptr<buffer> allocate(std::size_t bytes, const void* contents = nullptr);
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
