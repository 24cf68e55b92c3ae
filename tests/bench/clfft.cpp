#include "bench/opencl_contender.hpp"

#include <clFFT.h>

namespace kfft::bench {
namespace {

template <class Real>
class clfft final : public opencl_contender<Real> {
public:
    explicit clfft(const workload& work) : opencl_contender<Real>(work) {
        const clfftSetupData version{clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
        require_success(clfftSetup(&version), "starting clFFT");
        const clfftDim axes = work.rows > 1 ? CLFFT_2D : CLFFT_1D;
        const std::array<std::size_t, 2> lengths{work.cols, work.rows};
        require_success(clfftCreateDefaultPlan(&plan_, this->context_, axes, lengths.data()), "planning clFFT");
        clfftSetPlanPrecision(plan_, work.in_double ? CLFFT_DOUBLE : CLFFT_SINGLE);
        if (work.kind == work_kind::real) {
            std::array<std::size_t, 2> sample_strides{1, work.cols};
            std::array<std::size_t, 2> bin_strides{1, work.cols / 2 + 1};
            clfftSetLayout(plan_, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
            clfftSetResultLocation(plan_, CLFFT_OUTOFPLACE);
            clfftSetPlanInStride(plan_, axes, sample_strides.data());
            clfftSetPlanOutStride(plan_, axes, bin_strides.data());
            clfftSetPlanDistance(plan_, work.input_size(), work.output_size() / 2);
        }
        require_success(clfftBakePlan(plan_, 1, &this->queue_, nullptr, nullptr), "building clFFT's kernels");
    }
    ~clfft() override {
        clfftDestroyPlan(&plan_);
        clfftTeardown();
    }

private:
    void enqueue() override {
        require_success(clfftEnqueueTransform(plan_, CLFFT_FORWARD, 1, &this->queue_, 0, nullptr, nullptr,
                                              &this->source_, &this->target_, nullptr),
                        "running clFFT");
    }

    clfftPlanHandle plan_ = 0;
};

/// clFFT has no algorithm for primes above 13.
bool can_do(std::size_t count) {
    for (const std::size_t prime : {2, 3, 5, 7, 11, 13})
        while (count % prime == 0)
            count /= prime;
    return count == 1;
}

const entry rival("clfft", [](const workload& work) {
    return is_opencl_transform(work) && can_do(work.rows * work.cols) ? in_precision_of<clfft>(work) : nullptr;
});

}  // namespace
}  // namespace kfft::bench
