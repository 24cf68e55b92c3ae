#include "fft/device/cuda_api.hpp"
#include "fft/device/drivers.hpp"
#include "fft/errors.hpp"

#include <array>
#include <utility>

namespace kfft::detail::gpu {
namespace {

const cuda_api& cu() {
    static const cuda_api api;
    return api;
}

std::string explain(cuda_status status) {
    const char* text = nullptr;
    cu().cuGetErrorString(status, &text);
    return "CUDA error " + std::to_string(status) + (text != nullptr ? std::string(", ") + text : "");
}

int attribute(int ordinal, cuda_constant name) {
    int value = 0;
    cu().cuDeviceGetAttribute(&value, name, ordinal);
    return value;
}

device_limits limits_of(int ordinal) {
    std::size_t memory = 0;
    cu().cuDeviceTotalMem(&memory, ordinal);
    return {.group_size = static_cast<std::size_t>(attribute(ordinal, cuda_device_threads_per_block)),
            .local_bytes = static_cast<std::size_t>(attribute(ordinal, cuda_device_shared_memory_per_block)),
            .buffer_bytes = memory,
            .doubles = true};
}

/// Works in the GPU's primary context, which the host's own CUDA code shares.
class cuda_device final : public device {
public:
    cuda_device(int ordinal, const std::string& name) : device("cuda: " + name, limits_of(ordinal)), ordinal_(ordinal) {
        check(cu().cuDevicePrimaryCtxRetain(&context_, ordinal), "opening the device");
    }
    ~cuda_device() override {
        forget_programs();
        cu().cuDevicePrimaryCtxRelease(ordinal_);
    }

    /// The context is current only during the call, so the calling thread keeps its own.
    template <class Function, class... Arguments>
    cuda_status attempt(Function function, Arguments... arguments) const noexcept {
        if (const cuda_status refused = cu().cuCtxPushCurrent(context_))
            return refused;
        const cuda_status status = function(arguments...);
        cuda_handle popped = nullptr;
        cu().cuCtxPopCurrent(&popped);
        return status;
    }

    template <class Function, class... Arguments>
    void call(const char* action, Function function, Arguments... arguments) {
        check(attempt(function, arguments...), action);
    }

    void check(cuda_status status, const char* action) {
        if (status != 0)
            fail(std::string(action) + " failed (" + explain(status) + ")");
    }

    [[nodiscard]] std::unique_ptr<queue> make_queue() override;

private:
    [[nodiscard]] std::unique_ptr<program> build(std::string_view text,
                                                 const std::vector<std::string>& options) override;
    [[nodiscard]] std::unique_ptr<buffer> make_buffer(std::size_t bytes, const void* contents) override;

    int ordinal_;
    cuda_handle context_ = nullptr;
};

template <class Handle>
class owned {
public:
    template <class Create, class Argument>
    owned(cuda_device& owner, const char* action, Create create, Argument argument, cuda_status (*release)(Handle))
        : owner_(owner), release_(release) {
        owner.call(action, create, &handle_, argument);
    }
    ~owned() { owner_.attempt(release_, handle_); }
    owned(const owned&) = delete;
    owned& operator=(const owned&) = delete;

    [[nodiscard]] Handle get() const { return handle_; }

private:
    cuda_device& owner_;
    cuda_status (*release_)(Handle);
    Handle handle_{};
};

struct cuda_buffer final : buffer, owned<cuda_address> {
    cuda_buffer(cuda_device& owner, std::size_t bytes)
        : owned(owner, "allocating device memory", cu().cuMemAlloc, bytes, cu().cuMemFree) {}
};

cuda_address address_of(const buffer& any) {
    return static_cast<const cuda_buffer&>(any).get();
}

struct cuda_stream : owned<cuda_handle> {
    explicit cuda_stream(cuda_device& owner)
        : owned(owner, "creating a stream", cu().cuStreamCreate, cuda_stream_non_blocking, cu().cuStreamDestroy) {}
};

struct cuda_event : owned<cuda_handle> {
    explicit cuda_event(cuda_device& owner)
        : owned(owner, "creating an event", cu().cuEventCreate, cuda_event_without_timing, cu().cuEventDestroy) {}
};

struct cuda_kernel final : kernel {
    cuda_handle function = nullptr;
};

class cuda_program final : public program {
public:
    cuda_program(cuda_device& owner, const std::string& image)
        : owner_(owner),
          module_(owner, "loading the kernels", cu().cuModuleLoadData, image.c_str(), cu().cuModuleUnload) {}

    [[nodiscard]] std::unique_ptr<kernel> find(const char* name) const override {
        auto found = std::make_unique<cuda_kernel>();
        int threads = 0;
        owner_.call("finding a kernel", cu().cuModuleGetFunction, &found->function, module_.get(), name);
        owner_.call("asking for a kernel's limits", cu().cuFuncGetAttribute, &threads, cuda_function_threads_per_block,
                    found->function);
        found->largest_group = threads;
        return found;
    }

private:
    cuda_device& owner_;
    owned<cuda_handle> module_;
};

/// A stream for transfers and one for kernels. A copy to pageable memory blocks its caller, so downloads are held back
/// until finish(), when every kernel is on its way.
class cuda_queue final : public queue {
public:
    explicit cuda_queue(cuda_device& owner) : owner_(owner), transfers_(owner), kernels_(owner), uploaded_(owner) {}
    ~cuda_queue() override { drain(); }

    void upload(const void* from, std::size_t bytes, buffer& to) override {
        call("uploading", cu().cuMemcpyHtoDAsync, address_of(to), from, bytes, transfers_.get());
        call("uploading", cu().cuEventRecord, uploaded_.get(), transfers_.get());
        call("uploading", cu().cuStreamWaitEvent, kernels_.get(), uploaded_.get(), 0);
    }

    void download(const buffer& from, void* to, row_layout rows) override {
        if (held_count_ == held_.size())
            held_.push_back({std::make_unique<cuda_event>(owner_)});
        held_download& next = held_[held_count_++];
        next.from = address_of(from);
        next.to = to;
        next.rows = rows;
        call("reading back", cu().cuEventRecord, next.ready->get(), kernels_.get());
    }

    void start(kernel& code, launch_shape shape, std::span<const std::byte> job,
               std::span<const buffer* const> buffers) override {
        constexpr std::size_t most_buffers = 8;
        std::array<cuda_address, most_buffers> addresses{};
        std::array<void*, most_buffers + 1> arguments{const_cast<std::byte*>(job.data())};
        for (std::size_t i = 0; i < buffers.size(); ++i) {
            addresses.at(i) = address_of(*buffers[i]);
            arguments.at(i + 1) = &addresses[i];
        }
        call("running a kernel", cu().cuLaunchKernel, static_cast<cuda_kernel&>(code).function, shape.groups, 1, 1,
             shape.group_size, 1, 1, shape.local_bytes, kernels_.get(), arguments.data(), nullptr);
    }

    void finish() override {
        for (const held_download& next : std::span(held_).first(std::exchange(held_count_, 0))) {
            call("reading back", cu().cuStreamWaitEvent, transfers_.get(), next.ready->get(), 0);
            const cuda_copy copy{
                .from = {.kind = cuda_copy::device, .device_memory = next.from, .pitch = next.rows.row_bytes},
                .to = {.kind = cuda_copy::host, .host_memory = next.to, .pitch = next.rows.stride},
                .row_bytes = next.rows.row_bytes,
                .rows = next.rows.rows};
            if (copy.to.pitch == copy.row_bytes)
                call("reading back", cu().cuMemcpyDtoHAsync, next.to, next.from, copy.rows * copy.row_bytes,
                     transfers_.get());
            else
                call("reading back", cu().cuMemcpy2DAsync, &copy, transfers_.get());
        }
        for (const cuda_stream* stream : {&transfers_, &kernels_})
            call("waiting for the device", cu().cuStreamSynchronize, stream->get());
    }

private:
    struct held_download {
        std::unique_ptr<cuda_event> ready;
        cuda_address from = 0;
        void* to = nullptr;
        row_layout rows{};
    };

    template <class Function, class... Arguments>
    void call(const char* action, Function function, Arguments... arguments) {
        const cuda_status status = owner_.attempt(function, arguments...);
        if (status != 0)
            drain();
        owner_.check(status, action);
    }

    void drain() {
        held_count_ = 0;
        for (const cuda_stream* stream : {&transfers_, &kernels_})
            owner_.attempt(cu().cuStreamSynchronize, stream->get());
    }

    cuda_device& owner_;
    cuda_stream transfers_;
    cuda_stream kernels_;
    cuda_event uploaded_;
    std::vector<held_download> held_;
    std::size_t held_count_ = 0;
};

std::unique_ptr<queue> cuda_device::make_queue() {
    return std::make_unique<cuda_queue>(*this);
}

std::unique_ptr<program> cuda_device::build(std::string_view text, const std::vector<std::string>& options) {
    const int architecture = 10 * attribute(ordinal_, cuda_device_major) + attribute(ordinal_, cuda_device_minor);
    return std::make_unique<cuda_program>(*this, compile_for_cuda(text, options, architecture));
}

std::unique_ptr<buffer> cuda_device::make_buffer(std::size_t bytes, const void* contents) {
    auto made = std::make_unique<cuda_buffer>(*this, bytes);
    const cuda_stream stream(*this);
    call("filling a buffer", cu().cuMemcpyHtoDAsync, made->get(), contents, bytes, stream.get());
    call("filling a buffer", cu().cuStreamSynchronize, stream.get());
    return made;
}

}  // namespace

std::vector<device_entry> list_cuda_devices() {
    int count = 0;
    cuda_status status = cu().cuInit(0);
    if (status == 0)
        status = cu().cuDeviceGetCount(&count);
    std::vector<device_entry> entries;
    for (int index = 0; index < count; ++index) {
        int ordinal = 0;
        std::array<char, 256> text{};
        if (cu().cuDeviceGet(&ordinal, index) != 0 || cu().cuDeviceGetName(text.data(), text.size() - 1, ordinal) != 0)
            continue;
        const std::string name = text.data();
        entries.push_back({name, true, [=] { return std::make_shared<cuda_device>(ordinal, name); }});
    }
    if (entries.empty())
        throw backend_failure("CUDA found no NVIDIA GPU (" + explain(status) + "); choose another backend");
    return entries;
}

}  // namespace kfft::detail::gpu
