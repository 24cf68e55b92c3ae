#include "device/faulty_driver.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cfenv>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <string>
#include <thread>

namespace {

std::mutex fault_mutex;
std::string fault = std::getenv("KFFT_TEST_FAULT") != nullptr ? std::getenv("KFFT_TEST_FAULT") : "";
std::atomic<int> launches = 0;
std::atomic<int> builds = 0;
std::atomic<int> listings = 0;

std::string current_fault() {
    const std::scoped_lock lock(fault_mutex);
    return fault;
}

bool injecting(const char* name) {
    return current_fault() == name;
}

bool lost() {
    const std::string now = current_fault();
    const std::string prefix = "lost-after=";
    return now == "lost" || (now.starts_with(prefix) && launches >= std::stoi(now.substr(prefix.size())));
}

void misbehave() {
    if (!injecting("rude"))
        return;
    std::signal(SIGUSR1, [](int) {});
    std::signal(SIGTERM, [](int) {});
    std::fesetround(FE_UPWARD);
    std::setlocale(LC_ALL, "C.UTF-8");
}

cl_int answer(const std::string& text, size_t size, void* value, size_t* size_out) {
    if (size_out != nullptr)
        *size_out = text.size() + 1;
    if (value != nullptr)
        std::strncpy(static_cast<char*>(value), text.c_str(), size);
    return CL_SUCCESS;
}

void* real_function(const char* name) {
    static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    return dlsym(loader, name);
}

}  // namespace

#define REAL(name) reinterpret_cast<decltype(&(name))>(real_function(#name))

namespace {

enum card { old_card, card_without_local_memory, integrated_card, discrete_card, only_card };

card card_of(cl_device_id device) {
    if (!injecting("four-cards"))
        return only_card;
    cl_platform_id platform = nullptr;
    REAL(clGetDeviceInfo)(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    std::array<cl_device_id, 4> all{};
    REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
    return card(std::ranges::find(all, device) - all.begin());
}

bool fails_to_build(cl_device_id device) {
    return injecting("build") || card_of(device) == discrete_card;
}

}  // namespace

void kfft_test_set_fault(const char* name) {
    const std::scoped_lock lock(fault_mutex);
    fault = name;
    launches = 0;
}

int kfft_test_builds() {
    return builds;
}

int kfft_test_launches() {
    return launches;
}

int kfft_test_listings() {
    return listings;
}

cl_int clGetPlatformIDs(cl_uint size, cl_platform_id* platforms, cl_uint* count) {
    constexpr cl_int platform_not_found = -1001;
    ++listings;
    misbehave();
    return injecting("no-driver") ? platform_not_found : REAL(clGetPlatformIDs)(size, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* size_out) {
    const card which = card_of(device);
    if (name == CL_DEVICE_NAME && which != only_card)
        return answer(std::array{"Old", "No local memory", "Integrated", "Discrete"}.at(which), size, value, size_out);
    if (name == CL_DEVICE_VERSION && which == old_card)
        return answer("OpenCL 1.1", size, value, size_out);
    // kfft keeps a device's programs under its name, so a fault that waits for a build needs a name of its own.
    if (name == CL_DEVICE_NAME) {
        const std::string now = current_fault();
        const bool needs_build = now.ends_with("build") || now == "rude";
        return answer(needs_build ? "Faulty GPU, " + now : "Faulty GPU", size, value, size_out);
    }
    const cl_int status = REAL(clGetDeviceInfo)(device, name, size, value, size_out);
    if (name == CL_DEVICE_TYPE && value != nullptr)
        *static_cast<cl_device_type*>(value) |= CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_LOCAL_MEM_TYPE && value != nullptr)
        *static_cast<cl_device_local_mem_type*>(value) = which == card_without_local_memory ? CL_GLOBAL : CL_LOCAL;
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && value != nullptr)
        *static_cast<cl_bool*>(value) = which == integrated_card ? CL_TRUE : CL_FALSE;
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
    ++builds;
    if (fails_to_build(*devices))
        return CL_BUILD_PROGRAM_FAILURE;
    if (injecting("slow-build")) {
        std::fputs("a slow build begins\n", stderr);
        std::this_thread::sleep_for(std::chrono::seconds(2));
    }
    const cl_int status = REAL(clBuildProgram)(program, count, devices, options, notify, data);
    misbehave();
    return status;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t size,
                             void* value, size_t* size_out) {
    if (fails_to_build(device) && name == CL_PROGRAM_BUILD_LOG)
        return answer("line 1: injected compiler error" + std::string(7000, '!'), size, value, size_out);
    return REAL(clGetProgramBuildInfo)(program, device, name, size, value, size_out);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* contents, cl_int* status) {
    if (!injecting("allocation"))
        return REAL(clCreateBuffer)(context, flags, size, contents, status);
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* items, const size_t* group, cl_uint count, const cl_event* after,
                              cl_event* done) {
    if (lost())
        return CL_OUT_OF_RESOURCES;
    ++launches;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, count, after, done);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           void* to, cl_uint count, const cl_event* after, cl_event* done) {
    if (lost())
        return CL_OUT_OF_RESOURCES;
    const bool spoil = injecting("wrong-results");
    const cl_int status =
        REAL(clEnqueueReadBuffer)(queue, buffer, spoil ? CL_TRUE : blocking, offset, size, to, count, after, done);
    if (spoil)
        std::memset(static_cast<char*>(to) + size / 24 * 8, 0x42, std::min<size_t>(size, 8));
    return status;
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    const cl_int status = REAL(clWaitForEvents)(count, events);
    return injecting("lost-silently") ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}
