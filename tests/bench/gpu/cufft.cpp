// What a user would write without kfft. It needs no toolkit to build, since it loads cuFFT as kfft loads the driver.
#include "bench/gpu/entrants.hpp"
#include "common/windows.hpp"
#include "fft/device/cuda_objects.hpp"
#include "fft/device/drivers.hpp"
#include "fft/device/kernel_set.hpp"

#include <array>

namespace kfft::bench {
namespace {

namespace gpu = detail::gpu;
using gpu::cu;

constexpr unsigned block = 256;
constexpr const char* glue_text = R"(
KERNEL window(unsigned width, unsigned height, float mean, const unsigned char* pixels, const float* across,
              const float* down, float* samples) {
    const unsigned x = blockIdx.x * GROUP_SIZE + threadIdx.x;
    const unsigned y = blockIdx.y;
    if (x < width)
        samples[y * width + x] = (pixels[y * width + x] * (1.0f / 255) - mean) * across[x] * down[y];
}

KERNEL decibels(unsigned width, unsigned height, const float2* bins, float* levels) {
    const unsigned x = blockIdx.x * GROUP_SIZE + threadIdx.x;
    const unsigned y = blockIdx.y;
    if (x >= width)
        return;
    const int u = (int)x - (int)(width / 2);
    const int v = u < 0 ? (int)(height / 2) - (int)y : (int)y - (int)(height / 2);
    const float2 bin = bins[(v < 0 ? v + height : v) * (width / 2 + 1) + (u < 0 ? -u : u)];
    levels[y * width + x] = 3.01029996f * __log2f(fmax(bin.x * bin.x + bin.y * bin.y, 1e-20f));
})";

struct cufft_api {
    static constexpr int real_to_complex = 0x2a;

    gpu::shared_library library{
        {"libcufft.so", "libcufft.so.12", "libcufft.so.11", "libcufft.so.10", "/usr/local/cuda/lib64/libcufft.so"},
        "cuFFT is not installed"};
    int (*plan)(int*, int rows, int columns, int type) = library["cufftPlan2d"];
    int (*run)(int, gpu::cuda_address, gpu::cuda_address) = library["cufftExecR2C"];
    int (*destroy)(int) = library["cufftDestroy"];
};

void require(int status, const char* action) {
    if (status != 0)
        throw std::runtime_error(std::string("cuFFT's race: ") + action + " gave status " + std::to_string(status));
}

/// The first GPU's primary context, which kfft's device holds open.
struct primary_context {
    primary_context() {
        cu().cuDevicePrimaryCtxRetain(&handle, 0);
        cu().cuCtxPushCurrent(handle);
    }
    ~primary_context() {
        cu().cuCtxPopCurrent(&handle);
        cu().cuDevicePrimaryCtxRelease(0);
    }
    primary_context(const primary_context&) = delete;
    primary_context& operator=(const primary_context&) = delete;

    gpu::cuda_handle handle = nullptr;
};

std::vector<float> hann(std::size_t size) {
    const detail::window_function window(window_shape::hann, size, 0);
    return window.scaled(window.gain(normalization::amplitude));
}

class cufft_job {
public:
    cufft_job(const test_frame& frame, bool with_glue)
        : with_glue_(with_glue), width_(frame.format.width), height_(frame.format.height) {
        const std::vector<float> across = hann(width_);
        const std::vector<float> down = hann(height_);
        // kfft finds the mean of each frame on the device. The rival is given it.
        double mean = 0;
        for (std::size_t i = 0; i < frame.pixels.size(); ++i)
            mean += frame.pixels[i] / 255.0 * across[i % width_] * down[i / width_];
        mean_ = static_cast<float>(mean);

        pixels_ = filled(frame.pixels);
        across_ = filled(across);
        down_ = filled(down);
        samples_ = filled(frame.samples);
        bins_ = device_->allocate(frame.bins.size() * sizeof(float));
        levels_ = device_->allocate(frame.decibels.size() * sizeof(float));
        const gpu::program& glue =
            device_->compiled(glue_text, gpu::tuning{.group_size = block}.build_options(gpu::precision::f32));
        window_ = glue.find("window");
        decibels_ = glue.find("decibels");

        const primary_context current;
        require(api_.plan(&plan_, int(height_), int(width_), cufft_api::real_to_complex), "planning");
        run(1);
        if (with_glue)
            frame.require_decibels("cuFFT", read_back<float>(*device_, *levels_, frame.decibels.size()));
        else
            frame.require_bins("cuFFT", read_back<float>(*device_, *bins_, frame.bins.size()));
    }
    ~cufft_job() {
        const primary_context current;
        api_.destroy(plan_);
    }
    cufft_job(const cufft_job&) = delete;
    cufft_job& operator=(const cufft_job&) = delete;

    /// All in the NULL stream.
    void run(std::size_t times) {
        const primary_context current;
        for (; times > 0; --times) {
            if (with_glue_)
                launch(*window_, mean_, pixels_->handle(), across_->handle(), down_->handle(), samples_->handle());
            require(api_.run(plan_, samples_->handle(), bins_->handle()), "transforming");
            if (with_glue_)
                launch(*decibels_, bins_->handle(), levels_->handle());
        }
        require(cu().cuStreamSynchronize(nullptr), "waiting");
    }

private:
    template <class Value>
    std::unique_ptr<gpu::buffer> filled(const std::vector<Value>& values) {
        return device_->allocate(values.size() * sizeof(Value), values.data());
    }

    template <class... Arguments>
    void launch(gpu::kernel& code, Arguments... arguments) {
        std::array<void*, 2 + sizeof...(Arguments)> addresses{&width_, &height_, &arguments...};
        require(cu().cuLaunchKernel(static_cast<gpu::cuda::cuda_kernel&>(code).function, (width_ + block - 1) / block,
                                    height_, 1, block, 1, 1, 0, nullptr, addresses.data(), nullptr),
                "running a kernel");
    }

    std::shared_ptr<gpu::device> device_ = gpu::open_device(backend_kind::cuda, "");
    cufft_api api_;
    bool with_glue_;
    unsigned width_;
    unsigned height_;
    float mean_ = 0;
    std::unique_ptr<gpu::buffer> pixels_, across_, down_, samples_, bins_, levels_;
    std::unique_ptr<gpu::kernel> window_, decibels_;
    int plan_ = 0;
};

}  // namespace

entrant cufft(const test_frame& frame, bool with_glue) {
    return [job = std::make_shared<cufft_job>(frame, with_glue)](std::size_t times) { job->run(times); };
}

}  // namespace kfft::bench
