#include "fft/device/drivers.hpp"
#include "fft/device/kernel_text.hpp"
#include "fft/device/opencl_api.hpp"
#include "fft/errors.hpp"

#include <algorithm>
#include <array>

namespace kfft::detail::gpu {
namespace {

struct releaser {
    void operator()(cl_command_queue handle) const { cl().clReleaseCommandQueue(handle); }
    void operator()(cl_context handle) const { cl().clReleaseContext(handle); }
    void operator()(cl_event handle) const { cl().clReleaseEvent(handle); }
    void operator()(cl_kernel handle) const { cl().clReleaseKernel(handle); }
    void operator()(cl_mem handle) const { cl().clReleaseMemObject(handle); }
    void operator()(cl_program handle) const { cl().clReleaseProgram(handle); }
};

template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser>;

std::string explain(cl_int status) {
    std::string code = "OpenCL error " + std::to_string(status);
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return code + ", the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return code + ", the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return code + ", out of device memory";
    case CL_OUT_OF_RESOURCES: return code + ", the device is lost or out of resources";
    case CL_OUT_OF_HOST_MEMORY: return code + ", out of memory";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return code + ", the device gave up on a command";
    default: return code;
    }
}

void check(device& owner, cl_int status, const char* action) {
    if (status != CL_SUCCESS)
        owner.fail(std::string(action) + " failed (" + explain(status) + ")");
}

template <class Create, class... Arguments>
auto create(device& owner, const char* action, Create function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    owned<decltype(function(arguments..., &status))> made(function(arguments..., &status));
    check(owner, status, action);
    return made;
}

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

struct opencl_buffer final : buffer {
    owned<cl_mem> memory;
};

cl_mem memory_of(const buffer& any) {
    return static_cast<const opencl_buffer&>(any).memory.get();
}

struct opencl_kernel final : kernel {
    owned<cl_kernel> handle;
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

/// Transfers and kernels have an in-order queue each, and wait for the other's last event where they must.
class opencl_queue final : public queue {
public:
    opencl_queue(device& owner, cl_context context, cl_device_id id) : owner_(owner) {
        for (lane* each : {&transfers_, &kernels_})
            each->commands = create(owner, "creating a queue", cl().clCreateCommandQueue, context, id, 0);
    }
    ~opencl_queue() override { drain(); }

    void upload(const void* from, std::size_t bytes, buffer& to) override {
        cl_event done = nullptr;
        note(transfers_, done, "uploading",
             cl().clEnqueueWriteBuffer(transfers_.commands.get(), memory_of(to), CL_FALSE, 0, bytes, from, 0, nullptr,
                                       &done));
        upload_pending_ = true;
    }

    void download(const buffer& from, void* to, row_layout rows) override {
        const std::array<std::size_t, 3> origin{};
        const std::array<std::size_t, 3> region{rows.row_bytes, rows.rows, 1};
        cl_command_queue commands = transfers_.commands.get();
        cl_event after = kernels_.last.get();
        const cl_uint count = after != nullptr ? 1 : 0;
        const cl_event* list = after != nullptr ? &after : nullptr;
        cl_event done = nullptr;
        note(transfers_, done, "reading back",
             rows.stride == rows.row_bytes
                 ? cl().clEnqueueReadBuffer(commands, memory_of(from), CL_FALSE, 0, rows.rows * rows.row_bytes, to,
                                            count, list, &done)
                 : cl().clEnqueueReadBufferRect(commands, memory_of(from), CL_FALSE, origin.data(), origin.data(),
                                                region.data(), rows.row_bytes, 0, rows.stride, 0, to, count, list,
                                                &done));
    }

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
        cl_event after = transfers_.last.get();
        cl_event done = nullptr;
        note(kernels_, done, "running a kernel",
             cl().clEnqueueNDRangeKernel(kernels_.commands.get(), handle, 1, nullptr, &items, &shape.group_size,
                                         upload_pending_ ? 1 : 0, upload_pending_ ? &after : nullptr, &done));
        upload_pending_ = false;
    }

    /// Waits on events, since clFinish does not tell of a command that failed.
    void finish() override {
        for (lane* each : {&transfers_, &kernels_})
            if (cl_event last = each->last.get())
                require(cl().clWaitForEvents(1, &last), "waiting for the device");
        forget();
    }

private:
    struct lane {
        owned<cl_command_queue> commands;
        owned<cl_event> last;
    };

    void note(lane& where, const cl_event& done, const char* action, cl_int status) {
        require(status, action);
        where.last.reset(done);
        require(cl().clFlush(where.commands.get()), action);
    }

    void require(cl_int status, const char* action) {
        if (status != CL_SUCCESS)
            drain();
        check(owner_, status, action);
    }

    void drain() {
        for (lane* each : {&transfers_, &kernels_})
            cl().clFinish(each->commands.get());
        forget();
    }

    void forget() {
        transfers_.last.reset();
        kernels_.last.reset();
        upload_pending_ = false;
    }

    device& owner_;
    lane transfers_;
    lane kernels_;
    bool upload_pending_ = false;
};

device_limits limits_of(cl_device_id id) {
    // Simulators claim every type of device, but unlike a CPU they have real local memory.
    const bool cpu = (property<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0 &&
                     property<cl_device_local_mem_type>(id, CL_DEVICE_LOCAL_MEM_TYPE) != CL_LOCAL;
    const auto item_sizes = property<std::array<std::size_t, 16>>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    return {.group_size = std::min(property<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), item_sizes[0]),
            .local_bytes = static_cast<std::size_t>(property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE)),
            .buffer_bytes = static_cast<std::size_t>(
                std::min<cl_ulong>(property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE), SIZE_MAX)),
            .doubles = property<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
            .simd_floats = cpu ? property<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) : 0};
}

class opencl_device final : public device {
public:
    opencl_device(cl_platform_id platform, cl_device_id id, const std::string& name)
        : device("opencl: " + name, limits_of(id)), id_(id) {
        const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                              reinterpret_cast<cl_context_properties>(platform), 0};
        context_ =
            create(*this, "opening the device", cl().clCreateContext, properties.data(), 1, &id, nullptr, nullptr);
    }

    [[nodiscard]] std::unique_ptr<queue> make_queue() override {
        return std::make_unique<opencl_queue>(*this, context_.get(), id_);
    }

private:
    [[nodiscard]] std::unique_ptr<program> build(std::string_view text,
                                                 const std::vector<std::string>& options) override {
        const std::string source = std::string(kernel_text::opencl_prelude).append(text);
        const char* start = source.c_str();
        auto handle =
            create(*this, "creating a program", cl().clCreateProgramWithSource, context_.get(), 1, &start, nullptr);
        // Some drivers print warnings on the host's stderr.
        std::string flags = "-w";
        for (const std::string& option : options)
            flags += " " + option;
        if (const cl_int status = cl().clBuildProgram(handle.get(), 1, &id_, flags.c_str(), nullptr, nullptr))
            fail("building the kernels failed (" + explain(status) + "): " + text_from([&](auto... rest) {
                     cl().clGetProgramBuildInfo(handle.get(), id_, CL_PROGRAM_BUILD_LOG, rest...);
                 }));
        return std::make_unique<opencl_program>(*this, id_, std::move(handle));
    }

    [[nodiscard]] std::unique_ptr<buffer> make_buffer(std::size_t bytes, const void* contents) override {
        auto made = std::make_unique<opencl_buffer>();
        made->memory = create(*this, "allocating device memory", cl().clCreateBuffer, context_.get(),
                              CL_MEM_COPY_HOST_PTR, bytes, const_cast<void*>(contents));
        return made;
    }

    cl_device_id id_;
    owned<cl_context> context_;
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

std::vector<device_entry> list_opencl_devices() {
    std::vector<device_entry> entries;
    for (cl_platform_id platform : list_from<cl_platform_id>(cl().clGetPlatformIDs)) {
        const auto devices = [&](auto... rest) { return cl().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, rest...); };
        for (cl_device_id id : list_from<cl_device_id>(devices)) {
            if (property<cl_bool>(id, CL_DEVICE_AVAILABLE) == CL_FALSE)
                continue;
            const auto name = text_from([&](auto... rest) { cl().clGetDeviceInfo(id, CL_DEVICE_NAME, rest...); });
            const auto type = property<cl_device_type>(id, CL_DEVICE_TYPE);
            entries.push_back({name, (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)) != 0,
                               [=] { return std::make_shared<opencl_device>(platform, id, name); }});
        }
    }
    if (entries.empty())
        throw backend_failure(
            "no OpenCL driver has a device; install your GPU's driver, or pocl-opencl-icd to run on the "
            "CPU, or choose another backend");
    return entries;
}

}  // namespace kfft::detail::gpu
