#include "bench/contender.hpp"
#include "fft/device/shared_library.hpp"

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <array>

namespace kfft::bench {
namespace {

using detail::gpu::shared_library;

/// Loaded on demand: these libraries are large, and most runs have no use for them.
struct cufft_api {
    shared_library runtime{{"libcudart.so", "/usr/local/cuda/lib64/libcudart.so"}, "cuFFT needs the CUDA runtime"};
    shared_library transforms{{"libcufft.so", "/usr/local/cuda/lib64/libcufft.so"}, "cuFFT is not installed"};

    cudaError_t (*allocate)(void**, std::size_t) = runtime["cudaMalloc"];
    decltype(&cudaFree) release = runtime["cudaFree"];
    decltype(&cudaMemcpy) copy = runtime["cudaMemcpy"];
    decltype(&cufftPlanMany) plan = transforms["cufftPlanMany"];
    decltype(&cufftDestroy) destroy = transforms["cufftDestroy"];
    decltype(&cufftExecC2C) complex_float = transforms["cufftExecC2C"];
    decltype(&cufftExecZ2Z) complex_double = transforms["cufftExecZ2Z"];
    decltype(&cufftExecR2C) real_float = transforms["cufftExecR2C"];
    decltype(&cufftExecD2Z) real_double = transforms["cufftExecD2Z"];
};

void require(int status, const char* action) {
    if (status != 0)
        throw std::runtime_error(std::string("cuFFT: ") + action + " gave status " + std::to_string(status));
}

/// On the first GPU, which CUDA_VISIBLE_DEVICES chooses for kfft too. Each run uploads, transforms and reads back.
template <class Real>
class cufft final : public array_contender<Real> {
public:
    explicit cufft(const workload& work)
        : array_contender<Real>(work), input_bytes_(work.input_size() * sizeof(Real)),
          output_bytes_(work.output_size() * sizeof(Real)), real_(work.kind == work_kind::real) {
        require(api_.allocate(&source_, input_bytes_), "allocating");
        require(api_.allocate(&target_, output_bytes_), "allocating");
        std::array<int, 2> lengths{static_cast<int>(work.rows), static_cast<int>(work.cols)};
        const int axes = work.rows > 1 ? 2 : 1;
        const cufftType type = work.in_double ? (real_ ? CUFFT_D2Z : CUFFT_Z2Z) : (real_ ? CUFFT_R2C : CUFFT_C2C);
        require(api_.plan(&plan_, axes, &lengths[2 - axes], nullptr, 1, 0, nullptr, 1, 0, type, 1), "planning");
    }
    ~cufft() override {
        api_.destroy(plan_);
        api_.release(source_);
        api_.release(target_);
    }

    void run() override {
        require(api_.copy(source_, this->in(), input_bytes_, cudaMemcpyHostToDevice), "uploading");
        if constexpr (std::is_same_v<Real, float>)
            transform<cufftComplex>(api_.real_float, api_.complex_float);
        else
            transform<cufftDoubleComplex>(api_.real_double, api_.complex_double);
        require(api_.copy(this->out(), target_, output_bytes_, cudaMemcpyDeviceToHost), "reading back");
    }

private:
    template <class Complex>
    void transform(auto from_real, auto from_complex) {
        auto* const bins = static_cast<Complex*>(target_);
        require(real_ ? from_real(plan_, static_cast<Real*>(source_), bins)
                      : from_complex(plan_, static_cast<Complex*>(source_), bins, CUFFT_FORWARD),
                "transforming");
    }

    cufft_api api_;
    std::size_t input_bytes_;
    std::size_t output_bytes_;
    bool real_;
    void* source_ = nullptr;
    void* target_ = nullptr;
    cufftHandle plan_ = 0;
};

const entry rival("cufft", [](const workload& work) {
    const bool wanted = work.backend == backend_kind::cuda && work.kind != work_kind::decibels && !work.by_rows;
    return wanted ? in_precision_of<cufft>(work) : nullptr;
});

}  // namespace
}  // namespace kfft::bench
