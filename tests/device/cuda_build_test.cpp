#include "fft/device/cuda_compiler.hpp"
#include "fft/device/device_provider.hpp"
#include "fft/device/kernel_text.hpp"
#include "support/refusal.hpp"

#include <kfft/error.hpp>

#include <gtest/gtest.h>

namespace kfft::detail::gpu {
namespace {

class CudaKernels : public testing::Test {
protected:
    void SetUp() override {
        if (!cuda_compiler::find({newest_driver, jetson_orin}))
            GTEST_SKIP() << cuda_compiler::advice({newest_driver, jetson_orin});
    }

    static std::string compile_for_cuda(std::string_view text, const std::vector<std::string>& options,
                                        int architecture) {
        return cuda_compiler::find({newest_driver, architecture})
            .value()
            .compile(std::string(kernel_text::cuda_prelude).append(text), options);
    }

    static constexpr int newest_driver = 20000;
    static constexpr int jetson_orin = 87;
    const tuning tuned_ = tuning::suited_to({.group_size = 1024, .local_bytes = 48 << 10});
};

TEST_F(CudaKernels, TheLineKernelsCompileInBothPrecisions) {
    for (const precision bits : {precision::f32, precision::f64}) {
        const std::string image = compile_for_cuda(std::string(kernel_text::jobs).append(kernel_text::lines),
                                                   tuned_.build_options(bits), jetson_orin);
        EXPECT_TRUE(image.starts_with("\177ELF"));
        EXPECT_NE(image.find("transform_lines"), std::string::npos);
    }
}

TEST_F(CudaKernels, AGpuNewerThanTheCompilerGetsPtx) {
    const std::string image = compile_for_cuda("KERNEL empty() {}", tuned_.build_options(precision::f32), 990);
    EXPECT_NE(image.find(".entry empty"), std::string::npos);
}

TEST_F(CudaKernels, AFailedBuildShowsTheLog) {
    expect_refusal<backend_error>("unheard_of", [&] {
        (void)compile_for_cuda("KERNEL broken() { unheard_of(); }", tuned_.build_options(precision::f32), jetson_orin);
    });
}

TEST(Cuda, NvrtcIsChosenToSuitTheDriverAndTheGpu) {
    const std::vector<int> of_12{50, 61, 75, 86, 90};
    const std::vector<int> of_13{75, 86, 90, 120};
    EXPECT_EQ(suitable_architecture({12020, 86}, 12080, of_12), 86) << "machine code loads within a major version";
    EXPECT_EQ(suitable_architecture({13000, 61}, 12080, of_12), 61);
    EXPECT_EQ(suitable_architecture({12080, 86}, 13000, of_13), std::nullopt);
    EXPECT_EQ(suitable_architecture({13000, 61}, 13000, of_13), std::nullopt);
    EXPECT_EQ(suitable_architecture({13000, 120}, 12080, of_12), 90) << "as PTX";
    EXPECT_EQ(suitable_architecture({12020, 89}, 12080, of_12), std::nullopt) << "PTX newer than the driver";
    EXPECT_NE(cuda_compiler::advice({13000, 61}).find("NVRTC of CUDA 12 "), std::string::npos);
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
