// Allocations and copies.
#include "memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>

namespace emulation {
namespace {

using kind = allocation::kind;

std::map<std::uintptr_t, allocation_ptr>& allocations() {
    static auto& all = *new std::map<std::uintptr_t, allocation_ptr>;
    return all;
}

std::size_t rounded_up(std::size_t size, std::size_t unit) {
    return (size + unit - 1) / unit * unit;
}

std::size_t bytes_in_use(kind place) {
    std::size_t sum = 0;
    for (const auto& [address, block] : allocations())
        sum += block->place == place ? block->size : 0;
    return sum;
}

template <class Address>
CUresult allocate(const char* call, kind place, std::size_t size, Address* address) {
    const auto held = lock();
    CUcontext context = current_context(call);
    const std::size_t limit = place == kind::device ? device_bytes : setting("PINNED_BYTES", device_bytes);
    if (health() != CUDA_SUCCESS || size == 0)
        return size == 0 ? CUDA_ERROR_INVALID_VALUE : health();
    if (size > limit || bytes_in_use(place) + size > limit)
        return CUDA_ERROR_OUT_OF_MEMORY;

    const std::size_t page = sysconf(_SC_PAGESIZE);
    const std::size_t usable = rounded_up(size, page);
    auto* mapping =
        static_cast<std::byte*>(mmap(nullptr, usable + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (mapping == MAP_FAILED)
        return CUDA_ERROR_OUT_OF_MEMORY;
    mprotect(mapping, usable, PROT_READ | PROT_WRITE);
    std::memset(mapping, 0xff, usable);  // as floats, not numbers
    const allocation block{place, context, mapping + usable - rounded_up(size, 256), size, mapping, usable + page};
    block.close();
    allocations()[std::uintptr_t(block.first)] = std::make_shared<allocation>(block);
    log((place == kind::device ? "allocate device " : "allocate pinned ") + std::to_string(size));
    return give(address, Address(block.first));
}

/// The driver may wait for the device here, but does not promise to.
CUresult release(const char* call, kind place, std::uintptr_t address) {
    const auto held = lock();
    CUcontext context = current_context(call);
    const auto found = allocations().find(address);
    require(found != allocations().end() && found->second->place == place, call, "this is no such allocation");
    const allocation& block = *found->second;
    require(place != kind::device || block.context == context, call, "the memory belongs to another context");
    require(found->second.use_count() == 1 || health() != CUDA_SUCCESS, call, "unfinished work uses the memory");
    if (block.mapping != nullptr)
        munmap(block.mapping, block.mapped_size);
    allocations().erase(found);
    return health();
}

/// The source or the target of a copy.
struct side {
    side(const char* call, CUmemorytype type, std::uintptr_t address, std::size_t stride, std::size_t width,
         std::size_t height)
        : block(allocation_at(address)), first(reinterpret_cast<std::byte*>(address)), pitch(stride) {
        require(type != CU_MEMORYTYPE_ARRAY, call, "arrays are not emulated");
        require(type != CU_MEMORYTYPE_DEVICE || block, call, "a device pointer lies in no allocation");
        require(type != CU_MEMORYTYPE_HOST || !is_on_device(), call, "a host pointer lies in device memory");
        require(height == 1 || (pitch >= width && pitch <= INT32_MAX), call, "a pitch is out of range");
        require(!block || first + (height - 1) * pitch + width <= block->first + block->size, call,
                "the copy runs past the end of an allocation");
        require(!is_on_device() || block->context == current_context(call), call,
                "the memory belongs to another context");
    }

    [[nodiscard]] bool is_on_device() const { return block && block->place == kind::device; }
    [[nodiscard]] std::string name() const { return is_on_device() ? "device" : block ? "pinned" : "pageable"; }

    allocation_ptr block;
    std::byte* first;
    std::size_t pitch;
};

void copy_rows(const side& from, const side& to, std::size_t width, std::size_t height) {
    for (const side* each : {&from, &to})
        if (each->block)
            each->block->open();
    for (std::size_t y = 0; y < height; ++y)
        std::memmove(to.first + y * to.pitch, from.first + y * from.pitch, width);
    for (const side* each : {&from, &to})
        if (each->block)
            each->block->close();
}

std::uintptr_t address_of(CUmemorytype type, const void* host, CUdeviceptr device) {
    return type == CU_MEMORYTYPE_HOST ? std::uintptr_t(host) : device;
}

/// Follows "API synchronization behavior" in the driver's manual.
CUresult copy(const char* call, const CUDA_MEMCPY2D& job, CUstream stream, bool is_async) {
    const auto held = lock();
    const std::size_t width = job.WidthInBytes;
    const std::size_t height = job.Height;
    if (width * height == 0)
        return health();
    side from(call, job.srcMemoryType,
              address_of(job.srcMemoryType, job.srcHost, job.srcDevice) + job.srcY * job.srcPitch + job.srcXInBytes,
              job.srcPitch, width, height);
    const side to(call, job.dstMemoryType,
                  address_of(job.dstMemoryType, job.dstHost, job.dstDevice) + job.dstY * job.dstPitch + job.dstXInBytes,
                  job.dstPitch, width, height);
    log("copy " + from.name() + " " + to.name() + " " + std::to_string(width * height));

    bool blocks = !from.is_on_device() && !to.is_on_device();
    std::shared_ptr<std::vector<std::byte>> staging;
    if (!from.block && to.is_on_device() && (!is_async || is_hasty())) {
        // Pageable memory is staged before the call returns, but need not have arrived by then. For an asynchronous
        // call the manual says only that this may happen.
        if (!is_async)
            complete(enqueue(call, stream, nullptr));
        staging = std::make_shared<std::vector<std::byte>>(width * height);
        side staged = from;
        staged.first = staging->data();
        staged.pitch = width;
        copy_rows(from, staged, width, height);
        from = staged;
    } else if (from.is_on_device() != to.is_on_device()) {
        blocks = !is_async || (!to.block && is_hasty());
    }
    const operation_ptr copying =
        enqueue(call, stream, [from, to, width, height, staging] { copy_rows(from, to, width, height); });
    if (blocks)
        complete(copying);
    return health();
}

CUresult copy(const char* call, CUmemorytype to_type, std::uintptr_t to, CUmemorytype from_type, std::uintptr_t from,
              std::size_t bytes, CUstream stream, bool is_async) {
    CUDA_MEMCPY2D job{};
    job.srcMemoryType = from_type;
    job.srcHost = reinterpret_cast<const void*>(from);
    job.srcDevice = from;
    job.dstMemoryType = to_type;
    job.dstHost = reinterpret_cast<void*>(to);
    job.dstDevice = to;
    job.WidthInBytes = bytes;
    job.Height = 1;
    return copy(call, job, stream, is_async);
}

}  // namespace

void allocation::open() const {
    if (place == kind::device)
        mprotect(mapping, mapped_size - sysconf(_SC_PAGESIZE), PROT_READ | PROT_WRITE);
}

void allocation::close() const {
    if (place == kind::device)
        mprotect(mapping, mapped_size, PROT_NONE);
}

allocation_ptr allocation_at(std::uintptr_t address) {
    auto found = allocations().upper_bound(address);
    if (found == allocations().begin())
        return nullptr;
    --found;
    return address < found->first + found->second->size ? found->second : nullptr;
}

}  // namespace emulation

using namespace emulation;

CUresult cuMemAlloc(CUdeviceptr* memory, size_t bytes) {
    return allocate(__func__, kind::device, bytes, memory);
}

CUresult cuMemAllocPitch(CUdeviceptr* memory, size_t* pitch, size_t width, size_t height, unsigned) {
    *pitch = rounded_up(width, 512);
    return allocate(__func__, kind::device, *pitch * height, memory);
}

CUresult cuMemFree(CUdeviceptr memory) {
    return release(__func__, kind::device, memory);
}

CUresult cuMemAllocHost(void** memory, size_t bytes) {
    return allocate(__func__, kind::pinned, bytes, memory);
}

CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned) {
    return allocate(__func__, kind::pinned, bytes, memory);
}

CUresult cuMemFreeHost(void* memory) {
    return release(__func__, kind::pinned, std::uintptr_t(memory));
}

CUresult cuMemHostRegister(void* memory, size_t bytes, unsigned) {
    const auto held = lock();
    if (allocation_at(std::uintptr_t(memory)))
        return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
    allocations()[std::uintptr_t(memory)] = std::make_shared<allocation>(
        allocation{kind::registered, current_context(__func__), static_cast<std::byte*>(memory), bytes});
    return health();
}

CUresult cuMemHostUnregister(void* memory) {
    return release(__func__, kind::registered, std::uintptr_t(memory));
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute name, CUdeviceptr address) {
    const auto held = lock();
    const allocation_ptr block = allocation_at(address);
    if (block && name == CU_POINTER_ATTRIBUTE_CONTEXT)
        return give(static_cast<CUcontext*>(value), block->context);
    if (block && name == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
        return give(static_cast<unsigned*>(value),
                    block->place == kind::device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemsetD8Async(CUdeviceptr memory, unsigned char value, size_t bytes, CUstream stream) {
    const auto held = lock();
    const side to(__func__, CU_MEMORYTYPE_DEVICE, memory, bytes, bytes, 1);
    enqueue(__func__, stream, [=] {
        to.block->open();
        std::memset(to.first, value, bytes);
        to.block->close();
    });
    return health();
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* job) {
    return copy(__func__, *job, nullptr, false);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* job, CUstream stream) {
    return copy(__func__, *job, stream, true);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
    return copy(__func__, CU_MEMORYTYPE_DEVICE, to, CU_MEMORYTYPE_HOST, std::uintptr_t(from), bytes, nullptr, false);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
    return copy(__func__, CU_MEMORYTYPE_DEVICE, to, CU_MEMORYTYPE_HOST, std::uintptr_t(from), bytes, stream, true);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
    return copy(__func__, CU_MEMORYTYPE_HOST, std::uintptr_t(to), CU_MEMORYTYPE_DEVICE, from, bytes, nullptr, false);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return copy(__func__, CU_MEMORYTYPE_HOST, std::uintptr_t(to), CU_MEMORYTYPE_DEVICE, from, bytes, stream, true);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return copy(__func__, CU_MEMORYTYPE_DEVICE, to, CU_MEMORYTYPE_DEVICE, from, bytes, stream, true);
}
