#pragma once

#include "bench/contender.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <stdexcept>

namespace kfft::bench {

/// OpenCL and the libraries on it all report success as 0.
inline void require_success(int status, const char* action) {
    if (status != 0)
        throw std::runtime_error(std::string(action) + " failed with error " + std::to_string(status));
}

[[nodiscard]] inline bool is_opencl_transform(const workload& work) {
    return work.backend == backend_kind::opencl && work.kind != work_kind::decibels && !work.by_rows;
}

/// A rival on the device that kfft chooses. Like kfft it uploads, transforms and reads back in each run.
template <class Real>
class opencl_contender : public array_contender<Real> {
public:
    explicit opencl_contender(const workload& work)
        : array_contender<Real>(work), input_bytes_(work.input_size() * sizeof(Real)),
          output_bytes_(work.output_size() * sizeof(Real)) {
        find_device(backend::opencl<std::complex<Real>>({.device = work.device}).description());
        cl_int status = 0;
        context_ = clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status);
        require_success(status, "clCreateContext");
        queue_ = clCreateCommandQueue(context_, device_, 0, &status);
        require_success(status, "clCreateCommandQueue");
        source_ = target_ = allocate(input_bytes_);
        if (work.kind == work_kind::real)
            target_ = allocate(output_bytes_);
    }

    ~opencl_contender() override {
        if (target_ != source_)
            clReleaseMemObject(target_);
        clReleaseMemObject(source_);
        clReleaseCommandQueue(queue_);
        clReleaseContext(context_);
    }

    void run() final {
        require_success(
            clEnqueueWriteBuffer(queue_, source_, CL_FALSE, 0, input_bytes_, this->in(), 0, nullptr, nullptr),
            "uploading");
        enqueue();
        require_success(
            clEnqueueReadBuffer(queue_, target_, CL_TRUE, 0, output_bytes_, this->out(), 0, nullptr, nullptr),
            "reading back");
    }

protected:
    /// From source_ to target_, which for complex work are one buffer.
    virtual void enqueue() = 0;

    std::size_t input_bytes_;
    std::size_t output_bytes_;
    cl_platform_id platform_ = nullptr;
    cl_device_id device_ = nullptr;
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
    cl_mem source_ = nullptr;
    cl_mem target_ = nullptr;

private:
    void find_device(const std::string& description) {
        std::array<cl_platform_id, 16> platforms{};
        clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
        for (std::size_t p = 0; p < platforms.size() && platforms[p] != nullptr; ++p) {
            std::array<cl_device_id, 16> devices{};
            clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
            for (std::size_t d = 0; d < devices.size() && devices[d] != nullptr; ++d) {
                std::array<char, 512> name{};
                clGetDeviceInfo(devices[d], CL_DEVICE_NAME, name.size() - 1, name.data(), nullptr);
                const std::string found = std::string("opencl: ") + name.data();
                if (found.substr(0, found.find_last_not_of(' ') + 1) == description) {
                    platform_ = platforms[p];
                    device_ = devices[d];
                    return;
                }
            }
        }
        throw std::runtime_error("cannot find " + description);
    }

    cl_mem allocate(std::size_t bytes) {
        cl_int status = 0;
        cl_mem memory = clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
        require_success(status, "clCreateBuffer");
        return memory;
    }
};

}  // namespace kfft::bench
