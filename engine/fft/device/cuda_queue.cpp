// Every wait that CUDA work needs is one of the functions here with "await" in its name.
#include "fft/device/cuda_objects.hpp"

#include <array>
#include <utility>

namespace kfft::detail::gpu::cuda {
namespace {

/// A blocking event lets the host sleep, where cuStreamSynchronize spins a core.
struct event final : fence, owned<cuda_handle> {
    event(const context& home, bool blocking)
        : owned(home, "creating an event", cu().cuEventCreate,
                cuda_event_without_timing | (blocking ? cuda_event_blocking : 0), cu().cuEventDestroy) {}
};

struct stream : owned<cuda_handle> {
    explicit stream(const context& home)
        : owned(home, "creating a stream", cu().cuStreamCreate, cuda_stream_non_blocking, cu().cuStreamDestroy) {}

    /// Whether it has work that the stream which follows it has yet to wait for.
    bool unawaited = false;
};

cuda_copy::side side_of(const location& where, std::size_t stride) {
    if (where.memory == nullptr)
        return {.kind = cuda_copy::host, .host_memory = where.host_address(), .pitch = stride};
    return {.kind = cuda_copy::device, .device_memory = where.memory->handle() + where.first, .pitch = stride};
}

class cuda_queue final : public queue {
public:
    explicit cuda_queue(const context& home)
        : home_(home), uploads_(home), kernels_(home), downloads_(home), handover_(home, false), end_(home, true) {}
    ~cuda_queue() override { drain(); }

    void upload(const transfer& rows) override { move(uploads_, rows, "uploading"); }

    void download(const transfer& rows) override {
        kernels_await_uploads();
        downloads_await_kernels(!is_pinned(rows.to.host_address()));
        move(downloads_, rows, "reading back");
    }

    void copy(const transfer& rows) override {
        kernels_await_uploads();
        move(kernels_, rows, "copying");
    }

    void start(kernel& code, launch_shape shape, std::span<const std::byte> job,
               std::span<const buffer* const> buffers) override {
        constexpr std::size_t most_buffers = 8;
        std::array<cuda_address, most_buffers> addresses{};
        std::array<void*, most_buffers + 1> arguments{const_cast<std::byte*>(job.data())};
        for (std::size_t i = 0; i < buffers.size(); ++i) {
            addresses.at(i) = buffers[i]->handle();
            arguments.at(i + 1) = &addresses[i];
        }
        kernels_await_uploads();
        call("running a kernel", cu().cuLaunchKernel, static_cast<cuda_kernel&>(code).function, shape.groups, 1, 1,
             shape.group_size, 1, 1, shape.local_bytes, kernels_.get(), arguments.data(), nullptr);
        kernels_.unawaited = true;
    }

    /// A producer may have used the NULL stream, for which ours do not wait by themselves.
    void kernels_await_foreign_work() override {
        if (!home_.adopted)
            return;
        record(handover_, nullptr);
        call("waiting for the producer", cu().cuStreamWaitEvent, kernels_.get(), handover_.get(), 0);
    }

    [[nodiscard]] std::unique_ptr<fence> make_fence() override { return std::make_unique<event>(home_, true); }

    /// The last stream in use is made to follow the others, so that one event stands for all three.
    void mark(fence& point) override {
        kernels_await_uploads();
        if (downloads_.unawaited)
            downloads_await_kernels(false);
        record(static_cast<event&>(point), downloads_.unawaited ? downloads_.get() : kernels_.get());
    }

    void host_awaits(fence& point) override {
        call("waiting for the device", cu().cuEventSynchronize, static_cast<event&>(point).get());
    }

    void finish() override {
        mark(end_);
        host_awaits(end_);
        kernels_.unawaited = downloads_.unawaited = false;
    }

    /// For the end and for errors, when events can no longer be counted on.
    void drain() noexcept override {
        for (stream* each : {&uploads_, &kernels_, &downloads_}) {
            home_.attempt(cu().cuStreamSynchronize, each->get());
            each->unawaited = false;
        }
    }

private:
    void kernels_await_uploads() {
        if (!std::exchange(uploads_.unawaited, false))
            return;
        record(handover_, uploads_.get());
        call("waiting for an upload", cu().cuStreamWaitEvent, kernels_.get(), handover_.get(), 0);
        kernels_.unawaited = true;
    }

    /// A copy to pageable memory holds its caller anyway, and would spin until the kernels are done.
    void downloads_await_kernels(bool in_the_host) {
        if (!std::exchange(kernels_.unawaited, false))
            return;
        record(in_the_host ? end_ : handover_, kernels_.get());
        if (in_the_host)
            host_awaits(end_);
        else
            call("waiting for a kernel", cu().cuStreamWaitEvent, downloads_.get(), handover_.get(), 0);
    }

    void record(const event& point, cuda_handle where) {
        call("marking a stream", cu().cuEventRecord, point.get(), where);
    }

    void move(stream& where, const transfer& rows, const char* action) {
        const cuda_copy copy{side_of(rows.from, rows.stride_of(rows.from)), side_of(rows.to, rows.stride_of(rows.to)),
                             rows.row_bytes, rows.rows};
        const std::size_t bytes = rows.rows * rows.row_bytes;
        if (rows.has_gaps() || (copy.from.kind == cuda_copy::host && copy.to.kind == cuda_copy::host))
            call(action, cu().cuMemcpy2DAsync, &copy, where.get());
        else if (copy.from.kind == copy.to.kind)
            call(action, cu().cuMemcpyDtoDAsync, copy.to.device_memory, copy.from.device_memory, bytes, where.get());
        else if (copy.from.kind == cuda_copy::host)
            call(action, cu().cuMemcpyHtoDAsync, copy.to.device_memory, copy.from.host_memory, bytes, where.get());
        else
            call(action, cu().cuMemcpyDtoHAsync, rows.to.host_address(), copy.from.device_memory, bytes, where.get());
        where.unawaited = true;
    }

    template <class Function, class... Arguments>
    void call(const char* action, Function function, Arguments... arguments) {
        const cuda_status status = drivers_usable() ? home_.attempt(function, arguments...) : cuda_not_initialised;
        if (status != 0)
            drain();
        home_.check(status, action);
    }

    const context& home_;
    stream uploads_;
    stream kernels_;
    stream downloads_;
    /// A stream waits for what an event meant at the time of the call, so one serves every handover.
    event handover_;
    event end_;
};

}  // namespace

std::unique_ptr<queue> make_queue(const context& home) {
    return std::make_unique<cuda_queue>(home);
}

}  // namespace kfft::detail::gpu::cuda
