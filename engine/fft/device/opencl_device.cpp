#include "fft/device/build_cache.hpp"
#include "fft/device/drivers.hpp"
#include "fft/device/host_guard.hpp"
#include "fft/device/kernel_text.hpp"
#include "fft/device/opencl_objects.hpp"

#include <algorithm>
#include <array>

namespace kfft::detail::gpu {
namespace {

using namespace opencl;

/// Zero where the driver does not know the property.
template <class Value>
Value property(cl_device_id id, cl_device_info name) {
    Value value{};
    cl().clGetDeviceInfo(id, name, sizeof value, &value, nullptr);
    return value;
}

/// `query` takes a size, a place for the text and a place for its size.
template <class Query>
std::string text_from(Query query) {
    std::size_t size = 0;
    query(0, nullptr, &size);
    std::string text(size, '\0');
    query(size, text.data(), nullptr);
    text.erase(text.find_last_not_of(std::string_view("\0 \n", 3)) + 1);
    return text;
}

std::string text_property(cl_device_id id, cl_device_info name) {
    return text_from([&](auto... rest) { cl().clGetDeviceInfo(id, name, rest...); });
}

struct opencl_buffer final : buffer {
    explicit opencl_buffer(owned<cl_mem> made)
        : buffer(reinterpret_cast<std::uintptr_t>(made.get())), memory(std::move(made)) {}

    owned<cl_mem> memory;
};

/// OpenCL has no call that pins memory, but drivers do pin a mapped buffer that was allocated in the host.
class opencl_pinned_memory final : public pinned_memory {
public:
    opencl_pinned_memory(std::shared_ptr<device> owner, cl_command_queue commands, owned<cl_mem> memory, void* mapped)
        : owner_(std::move(owner)), commands_(commands), memory_(std::move(memory)), mapped_(mapped) {}
    ~opencl_pinned_memory() override {
        if (drivers_lost_in_fork())
            return;
        cl().clEnqueueUnmapMemObject(commands_, memory_.get(), mapped_, 0, nullptr, nullptr);
        cl().clFinish(commands_);
    }

    [[nodiscard]] std::byte* data() const override {
        return static_cast<std::byte*>(mapped_) + -reinterpret_cast<std::uintptr_t>(mapped_) % alignment;
    }

    static constexpr std::size_t alignment = 64;

private:
    std::shared_ptr<device> owner_;
    cl_command_queue commands_;
    owned<cl_mem> memory_;
    void* mapped_;
};

class opencl_program final : public program {
public:
    opencl_program(device& owner, cl_device_id id, owned<cl_program> handle)
        : owner_(owner), id_(id), handle_(std::move(handle)) {}

    [[nodiscard]] std::unique_ptr<kernel> find(const char* name) const override {
        auto found = std::make_unique<opencl_kernel>();
        found->handle = create(owner_, "creating a kernel", cl().clCreateKernel, handle_.get(), name);
        check(owner_,
              cl().clGetKernelWorkGroupInfo(found->handle.get(), id_, CL_KERNEL_WORK_GROUP_SIZE,
                                            sizeof found->largest_group, &found->largest_group, nullptr),
              "asking for a kernel's limits");
        return found;
    }

private:
    device& owner_;
    cl_device_id id_;
    owned<cl_program> handle_;
};

device_limits limits_of(cl_device_id id) {
    // Simulators claim every type of device, and are treated as GPUs.
    const bool cpu = (property<cl_device_type>(id, CL_DEVICE_TYPE) &
                      (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR)) == CL_DEVICE_TYPE_CPU;
    const auto item_sizes = property<std::array<std::size_t, 16>>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    return {.group_size = std::min(property<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), item_sizes[0]),
            .local_bytes = static_cast<std::size_t>(property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE)),
            .buffer_bytes = static_cast<std::size_t>(
                std::min<cl_ulong>(property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE), SIZE_MAX)),
            .has_f64 = property<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
            .simd_floats = cpu ? property<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) : 0};
}

std::string obstacle_of(cl_device_id id) {
    const std::string version = text_property(id, CL_DEVICE_VERSION);
    if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"))
        return "it has " + version + ", and kfft is written for OpenCL 1.2";
    if (property<cl_device_local_mem_type>(id, CL_DEVICE_LOCAL_MEM_TYPE) != CL_LOCAL)
        return "it has no real local memory, without which the kernels are slow";
    return {};
}

class opencl_device final : public device {
public:
    opencl_device(cl_platform_id platform, cl_device_id id, const std::string& name)
        : device("opencl: " + name, limits_of(id)), id_(id) {
        const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                              reinterpret_cast<cl_context_properties>(platform), 0};
        context_ =
            create(*this, "opening the device", cl().clCreateContext, properties.data(), 1, &id, nullptr, nullptr);
        mappings_ = create(*this, "creating a queue", cl().clCreateCommandQueue, context_.get(), id, 0);
    }

    [[nodiscard]] std::unique_ptr<pinned_memory> allocate_pinned(std::size_t bytes) override {
        if (bytes > limits().buffer_bytes || !drivers_usable())
            return nullptr;
        bytes += opencl_pinned_memory::alignment;
        cl_int status = CL_SUCCESS;
        owned<cl_mem> memory(cl().clCreateBuffer(context_.get(), CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status));
        if (status != CL_SUCCESS)
            return nullptr;
        void* mapped = cl().clEnqueueMapBuffer(mappings_.get(), memory.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                               bytes, 0, nullptr, nullptr, &status);
        if (status != CL_SUCCESS)
            return nullptr;
        return std::make_unique<opencl_pinned_memory>(shared_from_this(), mappings_.get(), std::move(memory), mapped);
    }

    [[nodiscard]] std::unique_ptr<queue> make_queue() override {
        // NVIDIA's and Intel's GPU drivers wait in a loop. A CPU's driver sleeps, and wakes sooner than a poll would.
        return opencl::make_queue(*this, context_.get(), id_,
                                  (property<cl_device_type>(id_, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0);
    }

private:
    [[nodiscard]] std::unique_ptr<program> build(std::string_view text,
                                                 const std::vector<std::string>& options) override {
        const std::string source = std::string(kernel_text::opencl_prelude).append(text);
        // Some drivers print warnings on the host's stderr.
        std::string flags = "-w";
        for (const std::string& option : options)
            flags += " " + option;
        // PoCL has a cache of its own, and asking for a binary makes it compile every kernel a second time.
        if (limits().simd_floats != 0)
            return std::make_unique<opencl_program>(*this, id_, from_source(source, flags));

        const cached_build cached(text_property(id_, CL_DEVICE_NAME) + "\n" + text_property(id_, CL_DEVICE_VERSION) +
                                  "\n" + text_property(id_, CL_DRIVER_VERSION) + "\n" + flags + "\n" + source);
        const auto image = cached.load();
        auto handle = image ? from_binary(*image, flags) : nullptr;
        if (!handle) {
            handle = from_source(source, flags);
            cached.store(binary_of(handle.get()));
        }
        return std::make_unique<opencl_program>(*this, id_, std::move(handle));
    }

    [[nodiscard]] owned<cl_program> from_source(const std::string& source, const std::string& flags) {
        const char* start = source.c_str();
        auto handle =
            create(*this, "creating a program", cl().clCreateProgramWithSource, context_.get(), 1, &start, nullptr);
        if (const cl_int status = cl().clBuildProgram(handle.get(), 1, &id_, flags.c_str(), nullptr, nullptr))
            fail("building the kernels failed (" + explain(status) + ")\n" + text_from([&](auto... rest) {
                     cl().clGetProgramBuildInfo(handle.get(), id_, CL_PROGRAM_BUILD_LOG, rest...);
                 }));
        return handle;
    }

    /// Null if the driver refuses it.
    [[nodiscard]] owned<cl_program> from_binary(const std::string& image, const std::string& flags) const {
        const auto* start = reinterpret_cast<const unsigned char*>(image.data());
        const std::size_t size = image.size();
        cl_int status = CL_SUCCESS;
        owned<cl_program> handle(
            cl().clCreateProgramWithBinary(context_.get(), 1, &id_, &size, &start, nullptr, &status));
        if (status != CL_SUCCESS || cl().clBuildProgram(handle.get(), 1, &id_, flags.c_str(), nullptr, nullptr) != 0)
            return nullptr;
        return handle;
    }

    /// Empty if the driver gives none.
    [[nodiscard]] static std::string binary_of(cl_program handle) {
        std::size_t size = 0;
        cl().clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
        std::string image(size, '\0');
        char* start = image.data();
        if (size == 0 || cl().clGetProgramInfo(handle, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr) != 0)
            return {};
        return image;
    }

    [[nodiscard]] std::unique_ptr<buffer> make_buffer(std::size_t bytes, const void* contents) override {
        return std::make_unique<opencl_buffer>(create(*this, "allocating device memory", cl().clCreateBuffer,
                                                      context_.get(), CL_MEM_COPY_HOST_PTR, bytes,
                                                      const_cast<void*>(contents)));
    }

    cl_device_id id_;
    owned<cl_context> context_;
    owned<cl_command_queue> mappings_;
};

/// `query` takes a count, a place for that many handles and a place for their count. Failure is an empty list.
template <class Handle, class Query>
std::vector<Handle> list_from(Query query) {
    cl_uint count = 0;
    if (query(0, nullptr, &count) != CL_SUCCESS || count == 0)
        return {};
    std::vector<Handle> handles(count);
    return query(count, handles.data(), nullptr) == CL_SUCCESS ? handles : std::vector<Handle>{};
}

}  // namespace

device_list list_opencl_devices() {
    if (!shared_library::is_installed(opencl_api::file))
        return {{}, opencl_api::advice};
    device_list found{{},
                      "no OpenCL driver has a device; install your GPU's driver, or pocl-opencl-icd to run on the "
                      "CPU, or choose another backend"};
    for (cl_platform_id platform : list_from<cl_platform_id>(cl().clGetPlatformIDs)) {
        const auto devices = [&](auto... rest) { return cl().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, rest...); };
        for (cl_device_id id : list_from<cl_device_id>(devices)) {
            if (property<cl_bool>(id, CL_DEVICE_AVAILABLE) == CL_FALSE)
                continue;
            const auto type = property<cl_device_type>(id, CL_DEVICE_TYPE);
            found.add(text_property(id, CL_DEVICE_NAME),
                      (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)) != 0,
                      [=](const std::string& name) { return std::make_shared<opencl_device>(platform, id, name); });
            found.entries.back().obstacle = [=] { return obstacle_of(id); };
            found.entries.back().discrete = property<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
        }
    }
    return found;
}

}  // namespace kfft::detail::gpu
