#include "bench/opencl_contender.hpp"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

namespace kfft::bench {
namespace {

template <class Real>
class vkfft final : public opencl_contender<Real> {
public:
    explicit vkfft(const workload& work)
        : opencl_contender<Real>(work), sizes_{this->input_bytes_, this->output_bytes_} {
        VkFFTConfiguration setup{};
        setup.FFTdim = work.rows > 1 ? 2 : 1;
        setup.size[0] = work.cols;
        setup.size[1] = work.rows;
        setup.doublePrecision = work.in_double;
        setup.makeForwardPlanOnly = 1;
        setup.platform = &this->platform_;
        setup.device = &this->device_;
        setup.context = &this->context_;
        setup.buffer = &this->target_;
        setup.bufferSize = &sizes_[1];
        if (work.kind == work_kind::real) {
            setup.performR2C = 1;
            setup.isInputFormatted = 1;
            setup.inputBuffer = &this->source_;
            setup.inputBufferSize = &sizes_[0];
            setup.inputBufferStride[0] = work.cols;
            setup.inputBufferStride[1] = work.rows * work.cols;
        }
        require_success(initializeVkFFT(&application_, setup), "planning VkFFT");
    }
    ~vkfft() override { deleteVkFFT(&application_); }

private:
    void enqueue() override {
        VkFFTLaunchParams launch{};
        launch.commandQueue = &this->queue_;
        require_success(VkFFTAppend(&application_, -1, &launch), "running VkFFT");
    }

    std::array<std::uint64_t, 2> sizes_;
    VkFFTApplication application_{};
};

const entry rival("vkfft", [](const workload& work) {
    return is_opencl_transform(work) ? in_precision_of<vkfft>(work) : nullptr;
});

}  // namespace
}  // namespace kfft::bench
