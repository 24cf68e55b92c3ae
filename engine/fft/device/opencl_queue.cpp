#include "fft/device/host_guard.hpp"
#include "fft/device/opencl_objects.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <utility>

namespace kfft::detail::gpu::opencl {
namespace {

constexpr std::size_t stream_count = 3;

/// What a command waits for, with null for none.
using wait_list = std::array<cl_event, stream_count - 1>;

struct opencl_fence final : fence {
    std::array<owned<cl_event>, stream_count> events;
};

bool is_running(cl_event event) {
    cl_int state = CL_COMPLETE;
    cl().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return state > CL_COMPLETE;
}

/// Each nap is a small part of the time so far, so a short wait ends soon after its work and a long one costs little.
void nap_while_running(cl_event event) {
    using namespace std::chrono;
    const auto start = steady_clock::now();
    while (is_running(event))
        std::this_thread::sleep_for(std::clamp<nanoseconds>((steady_clock::now() - start) / 16, 10us, 1ms));
}

/// Each stream is an in-order command queue, whose next command can wait for the last one of another.
class opencl_queue final : public queue {
public:
    opencl_queue(device& owner, cl_context context, cl_device_id id, bool driver_spins)
        : owner_(owner), driver_spins_(driver_spins) {
        for (stream* each : streams())
            each->commands = create(owner, "creating a queue", cl().clCreateCommandQueue, context, id, 0);
    }
    ~opencl_queue() override { drain(); }

    void upload(const transfer& rows) override { move(uploads_, {}, rows, "uploading"); }
    void download(const transfer& rows) override { move(downloads_, downloads_await_kernels(), rows, "reading back"); }
    void copy(const transfer& rows) override { move(kernels_, kernels_await_uploads(), rows, "copying"); }

    void start(kernel& code, launch_shape shape, std::span<const std::byte> job,
               std::span<const buffer* const> buffers) override {
        cl_kernel handle = static_cast<opencl_kernel&>(code).handle.get();
        cl_uint index = 0;
        const auto pass = [&](std::size_t size, const void* value) {
            require(cl().clSetKernelArg(handle, index++, size, value), "setting a kernel's argument");
        };
        pass(job.size(), job.data());
        for (const buffer* each : buffers) {
            cl_mem memory = memory_of(*each);
            pass(sizeof(cl_mem), &memory);
        }
        if (shape.local_bytes > 0)
            pass(shape.local_bytes, nullptr);

        const std::size_t items = shape.groups * shape.group_size;
        enqueue(kernels_, kernels_await_uploads(), "running a kernel", cl().clEnqueueNDRangeKernel, handle, 1, nullptr,
                &items, &shape.group_size);
    }

    [[nodiscard]] std::unique_ptr<fence> make_fence() override { return std::make_unique<opencl_fence>(); }

    void mark(fence& point) override {
        for (std::size_t i = 0; i < stream_count; ++i) {
            cl_event last = streams()[i]->last.get();
            if (last != nullptr)
                cl().clRetainEvent(last);
            static_cast<opencl_fence&>(point).events[i].reset(last);
        }
    }

    /// Waits on events, since clFinish does not tell of a command that failed.
    void host_awaits(fence& point) override {
        require_driver();
        for (owned<cl_event>& each : static_cast<opencl_fence&>(point).events) {
            const owned<cl_event> taken = std::move(each);
            cl_event event = taken.get();
            if (event == nullptr)
                continue;
            if (driver_spins_)
                nap_while_running(event);
            require(cl().clWaitForEvents(1, &event), "waiting for the device");
        }
    }

    void finish() override {
        opencl_fence end;
        mark(end);
        host_awaits(end);
        forget();
    }

    void drain() noexcept override {
        if (!drivers_lost_in_fork())
            for (stream* each : streams())
                cl().clFinish(each->commands.get());
        forget();
    }

private:
    struct stream {
        owned<cl_command_queue> commands;
        owned<cl_event> last;
        /// Whether the stream that follows this one has yet to wait for `last`.
        bool unawaited = false;

        [[nodiscard]] cl_event take_unawaited() { return std::exchange(unawaited, false) ? last.get() : nullptr; }
    };

    [[nodiscard]] std::array<stream*, stream_count> streams() { return {&uploads_, &kernels_, &downloads_}; }
    [[nodiscard]] wait_list kernels_await_uploads() { return {uploads_.take_unawaited()}; }
    /// Also for an upload that no kernel has followed. The next kernel must still wait for that too.
    [[nodiscard]] wait_list downloads_await_kernels() {
        return {kernels_.take_unawaited(), uploads_.unawaited ? uploads_.last.get() : nullptr};
    }

    template <class Function, class... Arguments>
    void enqueue(stream& where, wait_list after, const char* action, Function function, Arguments... arguments) {
        require_driver();
        cl_event done = nullptr;
        const auto count = static_cast<cl_uint>(std::remove(after.begin(), after.end(), nullptr) - after.begin());
        require(function(where.commands.get(), arguments..., count, count != 0 ? after.data() : nullptr, &done),
                action);
        where.last.reset(done);
        where.unawaited = true;
        require(cl().clFlush(where.commands.get()), action);
    }

    void move(stream& where, wait_list after, const transfer& rows, const char* action) {
        using triple = std::array<std::size_t, 3>;
        const triple region{rows.row_bytes, rows.rows, 1};
        const auto origin_of = [&](const location& side) {
            const std::size_t first = side.memory != nullptr ? side.first : 0;
            return triple{first % rows.stride_of(side), first / rows.stride_of(side), 0};
        };
        if (rows.from.memory != nullptr && rows.to.memory != nullptr)
            return enqueue(where, after, action, cl().clEnqueueCopyBufferRect, memory_of(*rows.from.memory),
                           memory_of(*rows.to.memory), origin_of(rows.from).data(), origin_of(rows.to).data(),
                           region.data(), rows.stride_of(rows.from), 0, rows.stride_of(rows.to), 0);

        const auto with_host = [&](auto in_one_piece, auto by_rows, const location& there, const location& here) {
            cl_mem memory = memory_of(*there.memory);
            if (rows.has_gaps())
                enqueue(where, after, action, by_rows, memory, CL_FALSE, origin_of(there).data(),
                        origin_of(here).data(), region.data(), rows.stride_of(there), 0, rows.stride_of(here), 0,
                        here.host_address());
            else
                enqueue(where, after, action, in_one_piece, memory, CL_FALSE, there.first, rows.rows * rows.row_bytes,
                        here.host_address());
        };
        if (rows.to.memory != nullptr)
            with_host(cl().clEnqueueWriteBuffer, cl().clEnqueueWriteBufferRect, rows.to, rows.from);
        else
            with_host(cl().clEnqueueReadBuffer, cl().clEnqueueReadBufferRect, rows.from, rows.to);
    }

    void require(cl_int status, const char* action) {
        if (status != CL_SUCCESS)
            drain();
        check(owner_, status, action);
    }

    void require_driver() {
        if (!drivers_usable()) {
            drain();
            require_drivers();
        }
    }

    void forget() {
        for (stream* each : streams()) {
            each->last.reset();
            each->unawaited = false;
        }
    }

    device& owner_;
    bool driver_spins_;
    stream uploads_;
    stream kernels_;
    stream downloads_;
};

}  // namespace

std::unique_ptr<queue> make_queue(device& owner, cl_context context, cl_device_id id, bool driver_spins) {
    return std::make_unique<opencl_queue>(owner, context, id, driver_spins);
}

}  // namespace kfft::detail::gpu::opencl
