#include "fft/device/cuda_api.hpp"
#include "fft/device/device_provider.hpp"
#include "fft/device/kernel_text.hpp"

#include <gtest/gtest.h>

namespace kfft::detail::gpu {
namespace {

class CudaKernels : public testing::Test {
protected:
    void SetUp() override {
        try {
            const nvrtc_api present;
        } catch (const backend_error& reason) {
            GTEST_SKIP() << reason.what();
        }
    }

    static constexpr int jetson_orin = 87;
    const tuning tuned_ = tuning::suited_to({.group_size = 1024, .local_bytes = 48 << 10});
};

TEST_F(CudaKernels, EveryVariantCompiles) {
    for (const precision bits : {precision::f32, precision::f64}) {
        const std::string image = compile_for_cuda(kernel_text::kernels, tuned_.build_options(bits), jetson_orin);
        EXPECT_TRUE(image.starts_with("\177ELF"));
        EXPECT_NE(image.find("transform_lines"), std::string::npos);
        EXPECT_EQ(image.find("present_spectrum") != std::string::npos, bits == precision::f32);
    }
}

TEST_F(CudaKernels, AGpuNewerThanTheCompilerGetsPtx) {
    const std::string image = compile_for_cuda("KERNEL empty() {}", tuned_.build_options(precision::f32), 990);
    EXPECT_NE(image.find(".entry empty"), std::string::npos);
}

TEST_F(CudaKernels, AFailedBuildShowsTheLog) {
    try {
        (void)compile_for_cuda("KERNEL broken() { unheard_of(); }", tuned_.build_options(precision::f32), jetson_orin);
        ADD_FAILURE();
    } catch (const backend_error& reason) {
        EXPECT_NE(std::string(reason.what()).find("unheard_of"), std::string::npos) << reason.what();
    }
}

TEST(Cuda, WithNoGpuTheErrorSaysSo) {
    try {
        EXPECT_TRUE(open_device_provider(backend_kind::cuda, {})->description().starts_with("cuda: "));
    } catch (const backend_error& reason) {
        EXPECT_NE(std::string(reason.what()).find("NVIDIA GPU"), std::string::npos) << reason.what();
    }
}

}  // namespace
}  // namespace kfft::detail::gpu
