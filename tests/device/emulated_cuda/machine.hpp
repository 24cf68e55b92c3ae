// A stand-in for the CUDA driver, built against the toolkit's own headers. docs/contributing.md says what it checks.
#pragma once

#include <cuda.h>

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace emulation {

constexpr int largest_block = 1024;
constexpr unsigned shared_bytes = 48 << 10;
constexpr std::size_t device_bytes = std::size_t{1} << 30;

/// The whole number in the variable KFFT_EMULATOR_<name>.
[[nodiscard]] long setting(const std::string& name, long otherwise);
/// Adds a line to the file that KFFT_EMULATOR_LOG names.
void log(const std::string& line);
/// Ends the process unless the rule holds. An error code would not do, since a caller may fall back and hide it.
void require(bool holds, const char* call, const char* rule);

/// Every entry point holds this, so work runs on the thread that waits for it.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock();

/// A copy, a launch, or a mere place in a stream.
struct operation {
    std::function<void()> work;
    std::vector<std::shared_ptr<operation>> after;
    std::uint64_t number = 0;
    bool is_needed = false;
    bool is_done = false;
    std::chrono::steady_clock::time_point done_at;
};
using operation_ptr = std::shared_ptr<operation>;

/// Puts work at the end of a stream of the current context. It does not run yet.
operation_ptr enqueue(const char* call, CUstream, std::function<void()> work, operation_ptr also_after = nullptr);
/// Runs an operation and what must come before it, in one of the orders that CUDA allows.
void complete(const operation_ptr&);
/// With an odd seed, work that nobody waits for may overtake older work, and pageable memory is done with
/// before an asynchronous copy returns.
[[nodiscard]] bool is_hasty();

[[nodiscard]] CUcontext current_context(const char* call);
/// Not CUDA_SUCCESS once the device has been lost.
[[nodiscard]] CUresult& health();

template <class Value, class From>
CUresult give(Value* to, From value) {
    *to = value;
    return health();
}

}  // namespace emulation

struct CUstream_st {
    CUcontext context;
    /// Whether it takes turns with the NULL stream.
    bool is_blocking;
    std::deque<emulation::operation_ptr> pending{};
    bool is_destroyed = false;
};

struct CUctx_st {
    CUdevice device;
    int users = 0;
    CUstream_st null_stream{this, true};
    std::vector<std::unique_ptr<CUstream_st>> streams{};
};
