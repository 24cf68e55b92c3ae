#include "device/stored_frame.hpp"
#include "fft/device/fused_layout.hpp"
#include "video/device/fused_frames.hpp"

#include <kfft/log.hpp>

#include <atomic>
#include <numeric>

namespace kfft::detail::video {
namespace {

TEST(FusedLayout, EveryEvenLengthWithNoPrimeAbove13FitsTheLimits) {
    // NVIDIA's under CUDA and under OpenCL, and the least that OpenCL promises of local memory.
    for (const auto& [limits, longest] :
         {std::pair{gpu::group_limits{1024, 48'896}, 11'000}, {{256, 48'896}, 11'000}, {{256, 32'512}, 7'000}})
        for (int length = 2; length <= longest; length += 2)
            for (const std::size_t side_by_side : {1, 960}) {
                const auto layout = gpu::choose_layout(length, side_by_side, limits);
                ASSERT_EQ(layout.has_value(), gpu::prime_factors(length).front() <= 13) << length;
                if (!layout)
                    break;
                ASSERT_EQ(std::accumulate(layout->radices.begin(), layout->radices.end(), 1, std::multiplies<>()),
                          length);
                ASSERT_LE(layout->group_size(), limits.items);
                ASSERT_LE(layout->local_bytes(), limits.local_bytes);
            }
}

TEST(FusedLayout, TheUsualSizesHaveTheShapeThatWasMeasuredOnACard) {
    for (const shape size : {shape{720, 1280}, shape{1080, 1920}, shape{2160, 3840}})
        for (const auto& [length, side_by_side] : {std::pair{size.rows, size.cols / 2}, {size.cols, 1}}) {
            const auto layout = gpu::choose_layout(length, side_by_side, {1024, 48'896}).value_or(gpu::fused_layout{});
            ASSERT_EQ(layout.radices.size(), 3U) << length;
            EXPECT_TRUE(layout.group_size() >= 64 && layout.group_size() <= 512 && layout.values() >= 8 &&
                        layout.values() <= 24 && layout.parts == 1 &&
                        (side_by_side == 1 || layout.lines == 2 || layout.lines == 4))
                << layout.description();
        }
}

class Fused : public gpu::OnDevice {
protected:
    void SetUp() override {
        OnDevice::SetUp();
        if (!IsSkipped() && !HasFailure() && tuned_.fused_group_size == 0)
            GTEST_SKIP() << "a CPU device keeps to the general kernels";
    }

    /// The CPU's transform in double precision.
    static std::vector<std::complex<double>> reference_for(const stored_frame& stored) {
        const gpu::exact_values exact = stored.exact_samples(true);
        std::vector<double> samples(exact.size());
        std::ranges::transform(exact, samples.begin(), [](test::exact value) { return value.real(); });
        std::vector<std::complex<double>> bins(stored.size.half_size());
        open_provider(backend_kind::automatic, {})->make_real_double(stored.size)->forward(samples.data(), bins.data());
        return bins;
    }

    /// The greatest error of any bin, over the greatest bin.
    [[nodiscard]] double error_against_the_cpu(const stored_frame& stored, const gpu::tuning& tuned) const {
        const spectrum_setup setup = stored.setup(true);
        EXPECT_EQ(fused_frames::make(gpu::plan_context(device_, tuned), setup) != nullptr, tuned.fused_group_size > 0);
        const auto frames = make_device_backend(device_, tuned)->make_spectrum(setup);
        frames->forward(stored.frame, 0);
        const auto found = bins_of(*frames, stored.size);
        const auto expected = reference_for(stored);
        double error = 0;
        double peak = 0;
        for (std::size_t i = 0; i < found.size(); ++i) {
            const double miss = std::abs(std::complex<double>(found[i]) - expected[i]);
            error = std::max(error, std::isnan(miss) ? HUGE_VAL : miss);
            peak = std::max(peak, std::abs(expected[i]));
        }
        return error / peak;
    }
};

TEST_P(Fused, EveryRadixGivesTheSpectrumThatTheCpuGives) {
    for (const shape size :
         {shape{2, 2}, shape{22, 26}, shape{126, 14}, shape{4, 240}, shape{2, 5 * 7 * 16}, shape{486, 2}})
        EXPECT_LT(error_against_the_cpu({storages().front(), size, 2}, tuned_), 1e-6) << size.cols << "x" << size.rows;
}

TEST_P(Fused, LinesTooLongForLocalMemoryAreExchangedInTwoParts) {
    gpu::tuning cramped = tuned_;
    cramped.local_bytes = 600;
    ASSERT_EQ(
        gpu::choose_layout(96, 1, {cramped.fused_group_size, cramped.local_bytes}).value_or(gpu::fused_layout{}).parts,
        2U);
    EXPECT_LT(error_against_the_cpu({storages().front(), {90, 96}, 2}, cramped), 1e-6);
}

TEST_P(Fused, TheBareTransformMatchesTheDefinition) {
    constexpr shape size{18, 44};
    std::vector<float> samples(size.size());
    std::ranges::generate(samples,
                          [random = std::mt19937(1)]() mutable { return static_cast<float>(random() % 201) - 100; });
    const gpu::plan_context context(device_, tuned_);
    const auto plan = gpu::fused_real_plan::make(context, size);
    ASSERT_NE(plan, nullptr);
    std::vector<std::complex<float>> bins(size.half_size());
    const auto source = device_->allocate(samples.size() * sizeof(float), samples.data());
    const auto target = device_->allocate(bins.size() * sizeof bins[0]);
    const auto work = device_->make_queue();
    plan->enqueue(*work, *source, *target);
    work->download({{target.get()}, gpu::location::on_host(bins.data()), bins.size() * sizeof bins[0]});
    work->finish();
    const gpu::exact_values exact(samples.begin(), samples.end());
    EXPECT_LT(gpu::relative_error(bins, gpu::half_plane(test::dft_2d(exact, size.rows), size)), 3e-7);
}

using LargeFused = Fused;

TEST_P(LargeFused, ALargeRealPlanPassesItsTrialThroughThem) {
    static std::atomic<bool> fused;
    fused = false;
    set_log_callback([](log_level, const char* text, const char*, const char*, int) {
        fused = fused || std::string_view(text).starts_with("sample_rows");
    });
    EXPECT_NE(provider_->make_real_float({256, 256}), nullptr);
    set_log_callback(nullptr);
    EXPECT_TRUE(fused);
}

TEST_P(LargeFused, BinsBesideDcAreAsExactAsWithTheGeneralKernels) {
    stored_frame stored(storages().front(), {720, 1280}, 2);
    for (auto* weights : {&stored.column_weights, &stored.row_weights})
        for (std::size_t i = 0; i < weights->size(); ++i)
            (*weights)[i] = static_cast<float>(std::pow(std::sin(std::numbers::pi * i / weights->size()), 2));
    // The first pixel is far from the mean.
    stored.planes[0][1] = 0;
    gpu::tuning general = tuned_;
    general.fused_group_size = 0;
    const double error = error_against_the_cpu(stored, tuned_);
    const double general_error = error_against_the_cpu(stored, general);
    // What 32 pixels leave of the mean is some 25 times the peak of this noise, and is rounded to 6e-8 a few times.
    EXPECT_LT(error, 5e-6);
    EXPECT_LT(error, std::max(general_error, 2e-6));
}

TEST_P(LargeFused, TheSidesOfVideoUpTo8kGiveTheSpectrumThatTheCpuGives) {
    for (const shape size :
         {shape{1080, 16}, shape{2, 1920}, shape{2160, 6}, shape{2, 3840}, shape{4320, 4}, shape{2, 7680}})
        EXPECT_LT(error_against_the_cpu({storages().front(), size, 2}, tuned_), 1e-6) << size.cols << "x" << size.rows;
}

const auto own_settings = testing::Values(gpu::device_setting{"opencl", backend_kind::opencl, std::nullopt},
                                          gpu::device_setting{"cuda", backend_kind::cuda, std::nullopt});

using ForcedFused = Fused;

/// For a computer whose only device is its CPU.
TEST_P(ForcedFused, AnyOpenClCompilerTakesThem) {
    EXPECT_LT(error_against_the_cpu({storages().front(), {18, 20}, 2}, tuned_), 1e-6);
}

INSTANTIATE_TEST_SUITE_P(Small, ForcedFused,
                         testing::Values(gpu::device_setting{
                             "opencl", backend_kind::opencl,
                             gpu::tuning{.group_size = 16, .local_bytes = 4096, .fused_group_size = 16}}),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Small, Fused, own_settings, testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Large, LargeFused, own_settings, testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::video
