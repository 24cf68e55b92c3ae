// What kfft races against: the definition, and a textbook FFT whose passes can be read back one by one.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <complex>
#include <numbers>
#include <stdexcept>
#include <vector>

using signal_values = std::vector<std::complex<float>>;

/// Bins first to first + count - 1.
struct slice {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// The definition on the CPU, with sums as exact as Real allows.
template <class Real>
class plain_dft {
public:
    explicit plain_dft(std::size_t n) : roots_(n) {
        for (std::size_t j = 0; j < n; ++j)
            roots_[j] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * j / n);
    }

    [[nodiscard]] std::vector<std::complex<Real>> operator()(const signal_values& samples, slice bins) const {
        std::vector<std::complex<Real>> sums;
        for (std::size_t k = bins.first; k < bins.first + bins.count; ++k) {
            Real re = 0;
            Real im = 0;
            std::size_t turn = 0;
            for (const auto sample : samples) {
                re += sample.real() * roots_[turn].real() - sample.imag() * roots_[turn].imag();
                im += sample.real() * roots_[turn].imag() + sample.imag() * roots_[turn].real();
                turn += turn + k < roots_.size() ? k : k - roots_.size();
            }
            sums.emplace_back(re, im);
        }
        return sums;
    }

    [[nodiscard]] const std::vector<std::complex<Real>>& roots() const { return roots_; }

private:
    std::vector<std::complex<Real>> roots_;
};

/// Both rivals on an OpenCL device, for one length. Each call uploads its samples and reads back its bins.
class device_rivals {
public:
    /// `description` is what a kfft backend gives.
    device_rivals(const std::string& description, const signal_values& roots)
        : context_(find_device(description)), queue_(context_), program_(context_, source, true), dft_(program_, "dft"),
          pass_(program_, "pass"), n_(static_cast<cl_uint>(roots.size())),
          roots_(context_, roots.begin(), roots.end(), true), from_(context_, CL_MEM_READ_WRITE, bytes(n_)),
          to_(context_, CL_MEM_READ_WRITE, bytes(n_)) {}

    [[nodiscard]] signal_values dft(const signal_values& samples, slice bins) {
        signal_values result(bins.count);
        queue_.enqueueWriteBuffer(from_, CL_FALSE, 0, bytes(n_), samples.data());
        dft_(cl::EnqueueArgs(queue_, bins.count), from_, to_, roots_, n_, static_cast<cl_uint>(bins.first));
        queue_.enqueueReadBuffer(to_, CL_TRUE, 0, bytes(bins.count), result.data());
        return result;
    }

    /// For a power of two.
    [[nodiscard]] signal_values fft(const signal_values& samples, bool read_every_pass) {
        signal_values result(n_);
        queue_.enqueueWriteBuffer(from_, CL_FALSE, 0, bytes(n_), samples.data());
        for (cl_uint stride = n_ / 2; stride > 0; stride /= 2) {
            pass_(cl::EnqueueArgs(queue_, n_ / 2), from_, to_, roots_, n_, stride);
            if (read_every_pass || stride == 1)
                queue_.enqueueReadBuffer(to_, CL_TRUE, 0, bytes(n_), result.data());
            std::swap(from_, to_);
        }
        return result;
    }

private:
    static constexpr const char* source = R"(
        float2 times(float2 a, float2 b) {
            return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
        }

        // One work-item for each bin, over all n samples.
        __kernel void dft(__global const float2* samples, __global float2* bins, __global const float2* roots,
                          uint n, uint first) {
            const uint k = first + get_global_id(0);
            float2 sum = 0;
            for (uint j = 0, turn = 0; j < n; ++j, turn += turn + k < n ? k : k - n)
                sum += times(samples[j], roots[turn]);
            bins[get_global_id(0)] = sum;
        }

        // One radix-2 Stockham pass, with a work-item for each butterfly.
        __kernel void pass(__global const float2* from, __global float2* to, __global const float2* roots,
                           uint n, uint stride) {
            const uint i = get_global_id(0);
            const uint turn = i - i % stride;
            const float2 turned = times(from[i + turn + stride], roots[turn]);
            to[i] = from[i + turn] + turned;
            to[i + n / 2] = from[i + turn] - turned;
        })";

    using kernel = cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, cl_uint, cl_uint>;

    static std::size_t bytes(std::size_t count) { return count * sizeof(std::complex<float>); }

    static cl::Device find_device(const std::string& description) {
        std::vector<cl::Platform> platforms;
        cl::Platform::get(&platforms);
        for (const cl::Platform& platform : platforms) {
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const cl::Device& device : devices)
                if (("opencl: " + device.getInfo<CL_DEVICE_NAME>()).starts_with(description))
                    return device;
        }
        throw std::runtime_error("cannot find " + description);
    }

    cl::Context context_;
    cl::CommandQueue queue_;
    cl::Program program_;
    kernel dft_;
    kernel pass_;
    cl_uint n_;
    cl::Buffer roots_;
    cl::Buffer from_;
    cl::Buffer to_;
};
