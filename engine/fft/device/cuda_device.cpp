#include "fft/device/build_cache.hpp"
#include "fft/device/cuda_compiler.hpp"
#include "fft/device/cuda_objects.hpp"
#include "fft/device/drivers.hpp"
#include "fft/device/kernel_text.hpp"
#include "fft/fork.hpp"

#include <kfft/error.hpp>

#include <array>
#include <utility>

namespace kfft::detail::gpu {
namespace {

using namespace cuda;

int attribute(int ordinal, cuda_constant name) {
    int value = 0;
    cu().cuDeviceGetAttribute(&value, name, ordinal);
    return value;
}

std::string model_of(int ordinal) {
    std::array<char, 256> text{};
    cu().cuDeviceGetName(text.data(), text.size() - 1, ordinal);
    return text.data();
}

cuda_target target_of(int ordinal) {
    cuda_target target{.architecture =
                           10 * attribute(ordinal, cuda_device_major) + attribute(ordinal, cuda_device_minor)};
    cu().cuDriverGetVersion(&target.driver_version);
    return target;
}

device_limits limits_of(int ordinal) {
    std::size_t memory = 0;
    cu().cuDeviceTotalMem(&memory, ordinal);
    return {.group_size = static_cast<std::size_t>(attribute(ordinal, cuda_device_threads_per_block)),
            .local_bytes = static_cast<std::size_t>(attribute(ordinal, cuda_device_shared_memory_per_block)),
            .buffer_bytes = memory,
            .has_f64 = true,
            .has_addresses = true};
}

cuda_compiler compiler_for(int ordinal) {
    if (auto found = cuda_compiler::find(target_of(ordinal)))
        return *std::move(found);
    throw backend_error(cuda_compiler::advice(target_of(ordinal)));
}

struct cuda_buffer final : owned<cuda_address>, buffer {
    cuda_buffer(const context& home, std::size_t bytes)
        : owned(home, "allocating device memory", cu().cuMemAlloc, bytes, cu().cuMemFree), buffer(get()) {}
};

struct pinned_ranges {
    fork_safe_mutex mutex;
    std::map<const void*, const void*> start_by_end;
};

/// Never destroyed: a host may hold pinned memory until it exits.
pinned_ranges& pinned() {
    static auto* const all = new pinned_ranges;
    return *all;
}

class cuda_pinned_memory final : public pinned_memory {
public:
    cuda_pinned_memory(const context& home, void* start, std::size_t bytes)
        : owner_(home.owner.shared_from_this()), memory_(home, start, cu().cuMemFreeHost),
          end_(static_cast<std::byte*>(start) + bytes) {
        const std::scoped_lock lock(pinned().mutex);
        pinned().start_by_end[end_] = start;
    }
    ~cuda_pinned_memory() override {
        const std::scoped_lock lock(pinned().mutex);
        pinned().start_by_end.erase(end_);
    }

    [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(memory_.get()); }

private:
    std::shared_ptr<device> owner_;
    owned<void*> memory_;
    const void* end_;
};

class cuda_program final : public program {
public:
    cuda_program(const context& home, cuda_handle loaded) : home_(home), module_(home, loaded, cu().cuModuleUnload) {}

    [[nodiscard]] std::unique_ptr<kernel> find(const char* name) const override {
        auto found = std::make_unique<cuda_kernel>();
        int threads = 0;
        home_.call("finding a kernel", cu().cuModuleGetFunction, &found->function, module_.get(), name);
        home_.call("asking for a kernel's limits", cu().cuFuncGetAttribute, &threads, cuda_function_threads_per_block,
                   found->function);
        found->largest_group = threads;
        return found;
    }

private:
    const context& home_;
    owned<cuda_handle> module_;
};

class cuda_device final : public device {
public:
    /// `keeper` holds the context open.
    cuda_device(int ordinal, const std::string& name, cuda_handle handle, std::shared_ptr<void> keeper, bool adopted)
        : device("cuda: " + name, limits_of(ordinal)), ordinal_(ordinal), compiler_(compiler_for(ordinal)),
          keeper_(std::move(keeper)), context_{*this, handle, adopted}, fills_(cuda::make_queue(context_)) {}
    ~cuda_device() override { forget_programs(); }

    [[nodiscard]] std::unique_ptr<pinned_memory> allocate_pinned(std::size_t bytes) override {
        void* start = nullptr;
        if (bytes == 0 || context_.attempt(cu().cuMemHostAlloc, &start, bytes, cuda_pinned_portable) != 0)
            return nullptr;
        return std::make_unique<cuda_pinned_memory>(context_, start, bytes);
    }

    [[nodiscard]] std::unique_ptr<queue> make_queue() override { return cuda::make_queue(context_); }

private:
    [[nodiscard]] std::unique_ptr<program> build(std::string_view text,
                                                 const std::vector<std::string>& options) override {
        const std::string source = std::string(kernel_text::cuda_prelude).append(text);
        std::string key = model_of(ordinal_) + "\nCUDA " + std::to_string(target_of(ordinal_).driver_version) + "\n" +
                          compiler_.description();
        for (const std::string& option : options)
            key += " " + option;
        const cached_build cached(key + "\n" + source);

        cuda_handle loaded = nullptr;
        const auto earlier = cached.load();
        if (!earlier || context_.attempt(cu().cuModuleLoadData, &loaded, earlier->c_str()) != 0) {
            const std::string image = compiler_.compile(source, options);
            context_.call("loading the kernels", cu().cuModuleLoadData, &loaded, image.c_str());
            cached.store(image);
        }
        return std::make_unique<cuda_program>(context_, loaded);
    }

    [[nodiscard]] std::unique_ptr<buffer> make_buffer(std::size_t bytes, const void* contents) override {
        auto made = std::make_unique<cuda_buffer>(context_, bytes);
        const std::scoped_lock lock(filling_);
        fills_->copy({location::on_host(contents), {made.get()}, bytes});
        fills_->finish();
        return made;
    }

    int ordinal_;
    cuda_compiler compiler_;
    std::shared_ptr<void> keeper_;
    context context_;
    std::mutex filling_;
    std::unique_ptr<queue> fills_;
};

/// In the GPU's primary context, which the host's own CUDA code shares.
std::shared_ptr<device> open_primary(int ordinal, const std::string& name) {
    cuda_handle handle = nullptr;
    if (const cuda_status status = cu().cuDevicePrimaryCtxRetain(&handle, ordinal))
        throw backend_error("cuda: " + name + ": opening the device failed (" + explain(status) + ")");
    std::shared_ptr<void> keeper(handle, [ordinal](void*) { cu().cuDevicePrimaryCtxRelease(ordinal); });
    return std::make_shared<cuda_device>(ordinal, name, handle, std::move(keeper), false);
}

}  // namespace

std::string cuda::explain(cuda_status status) {
    const char* text = nullptr;
    cu().cuGetErrorString(status, &text);
    // A bad address or instruction, or a kernel that timed out.
    const bool lasts = status == 700 || status == 702 || status == 710 || (status >= 714 && status <= 719);
    return "CUDA error " + std::to_string(status) + (text != nullptr ? std::string(", ") + text : "") +
           (lasts ? "; CUDA cannot be used again until the process restarts" : "");
}

bool cuda::is_pinned(const void* address) {
    const std::scoped_lock lock(pinned().mutex);
    const auto found = pinned().start_by_end.upper_bound(address);
    return found != pinned().start_by_end.end() && !std::less<>()(address, found->second);
}

device_list list_cuda_devices() {
    if (!shared_library::is_installed(cuda_api::file))
        return {{}, cuda_api::advice};
    int count = 0;
    cuda_status status = cu().cuInit(0);
    if (status == 0)
        status = cu().cuDeviceGetCount(&count);
    device_list found{{}, "CUDA found no NVIDIA GPU (" + explain(status) + "); choose another backend"};
    for (int index = 0; index < count; ++index) {
        int ordinal = 0;
        if (cu().cuDeviceGet(&ordinal, index) != 0)
            continue;
        found.add(model_of(ordinal), true, [=](const std::string& name) { return open_primary(ordinal, name); });
        found.entries.back().obstacle = [=] {
            return cuda_compiler::find(target_of(ordinal)) ? "" : cuda_compiler::advice(target_of(ordinal));
        };
    }
    return found;
}

std::shared_ptr<device> open_in_cuda_context(void* context, std::shared_ptr<void> keeper) {
    int ordinal = 0;
    cuda_status status = cu().cuCtxPushCurrent(context);
    if (status == 0) {
        status = cu().cuCtxGetDevice(&ordinal);
        cuda_handle popped = nullptr;
        cu().cuCtxPopCurrent(&popped);
    }
    if (status != 0)
        throw backend_error("the frames' CUDA context cannot be used (" + explain(status) +
                            "); download the frames first");
    // A CUdevice is the GPU's place in the driver's list.
    const device_list all = list_cuda_devices();
    const auto index = static_cast<std::size_t>(ordinal);
    const std::string name = index < all.entries.size() ? all.entries[index].name : model_of(ordinal);
    return std::make_shared<cuda_device>(ordinal, name, context, std::move(keeper), true);
}

}  // namespace kfft::detail::gpu
