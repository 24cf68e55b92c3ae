// What Python does not reach of the filters: live blocks, and misuse.
#include "handles.hpp"

#include <vector>

namespace {

constexpr kfft_audio_format mono_floats{8000, 1, KFFT_F32, 0};

TEST(Filter, ConvolvesInPlaceAndRingsOutOnSilence) {
    const auto filter = make<kfft_filter>(kfft_convolver_new, nullptr, mono_floats);
    const std::int16_t taps[] = {16384, 0, -8192};
    ASSERT_EQ(kfft_convolver_set_response(filter.get(), {8000, 1, KFFT_S16, 0}, taps, 3), KFFT_OK);
    ASSERT_EQ(kfft_filter_adapt(filter.get(), options_of({{"input-gain", "4"}}).get()), KFFT_OK);
    EXPECT_EQ(kfft_filter_latency(filter.get()), 0U);
    ASSERT_EQ(kfft_filter_tail(filter.get()), 2U);
    std::vector<float> samples{1, 2, 9, 9};
    EXPECT_EQ(kfft_filter_process(filter.get(), samples.data(), 2, samples.data()), KFFT_OK);
    EXPECT_EQ(kfft_filter_process(filter.get(), nullptr, 2, &samples[2]), KFFT_OK);
    EXPECT_EQ(samples, (std::vector<float>{2, 4, -1, -2}));
}

TEST(Filter, NamesMisuse) {
    const auto filter = make<kfft_filter>(kfft_denoiser_new, nullptr, mono_floats);
    float sample = 1;
    EXPECT_EQ(kfft_convolver_set_response(filter.get(), mono_floats, &sample, 1), KFFT_ERROR_SETTINGS);
    EXPECT_TRUE(says("takes a convolver"));
    EXPECT_EQ(kfft_filter_process(filter.get(), &sample, 1, nullptr), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_filter_run(filter.get(), &sample, 1, &sample, 0), KFFT_ERROR_SETTINGS);
    EXPECT_TRUE(says("room"));
}

}  // namespace
