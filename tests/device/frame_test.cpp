#include "device/stored_frame.hpp"

#include <numeric>

namespace kfft::detail::video {
namespace {

using Frames = gpu::OnDevice;

TEST_P(Frames, EveryStorageGivesTheSpectrumOfItsLuma) {
    unsigned seed = 0;
    for (const storage& kind : storages())
        // The even size twice, for rows that are aligned and rows that are not.
        for (const shape size : {shape{9, 18}, shape{1, 3}, shape{4, 1}, shape{6, 20}, shape{6, 20}}) {
            const stored_frame stored(kind, size, ++seed);
            const bool remove_mean = seed / 2 % 2 == 0;
            const auto frames = backend_->make_spectrum(stored.setup(remove_mean));
            frames->forward(stored.frame, 0);
            EXPECT_LT(
                gpu::relative_error(bins_of(*frames, size), gpu::half_plane(stored.exact_spectrum(remove_mean), size)),
                1e-6)
                << kind.name << ", " << size.rows << " rows of " << size.cols << ", seed " << seed;
        }
}

TEST_P(Frames, EveryUnitIsCentred) {
    for (const shape size : {shape{9, 35}, odd_and_even[1], shape{1, 1}}) {
        const stored_frame stored(storages().front(), size, 1);
        const auto frames = backend_->make_spectrum(stored.setup(false));
        frames->forward(stored.frame, 0);
        const auto level = numbers(*frames, unit::db, size);
        const auto magnitude = numbers(*frames, unit::magnitude, size);
        const auto power = numbers(*frames, unit::power, size);
        const auto phase = numbers(*frames, unit::phase, size);
        const gpu::exact_values expected = stored.centred_spectrum();
        for (std::size_t i = 0; i < size.size(); ++i) {
            ASSERT_LT(std::abs(std::polar<long double>(magnitude[i], phase[i]) - expected[i]), 1e-6) << i;
            ASSERT_NEAR(power[i], magnitude[i] * magnitude[i], power[i] * 1e-5) << i;
            ASSERT_NEAR(level[i], 10 * std::log10(power[i]), 1e-3) << i;
        }
    }
}

TEST_P(Frames, AFlatFrameWithoutItsMeanIsTheFloor) {
    for (const shape size : {shape{9, 19}, shape{6, 20}}) {
        for (const storage& kind : storages()) {
            stored_frame stored(kind, size, 1);
            for (auto& plane : stored.planes)
                std::fill(plane.begin(), plane.end(), 0x5b);
            const auto frames = backend_->make_spectrum(stored.setup(true));
            frames->forward(stored.frame, 0);
            EXPECT_EQ(numbers(*frames, unit::db, size), std::vector<float>(size.size(), -200)) << kind.name;
            EXPECT_EQ(numbers(*frames, unit::phase, size), std::vector<float>(size.size(), 0)) << kind.name;
        }
    }
}

TEST_P(Frames, SmoothingMixesPowerAndLeavesPhaseAlone) {
    for (const shape size : odd_and_even) {
        const stored_frame first(storages().front(), size, 1);
        const stored_frame second(storages().front(), size, 2);
        const auto frames = backend_->make_spectrum(first.setup(true, true));
        frames->forward(second.frame, 0);
        const auto later = numbers(*frames, unit::power, size);
        const auto phase = numbers(*frames, unit::phase, size);
        frames->forward(first.frame, 0);
        const auto earlier = numbers(*frames, unit::power, size);
        frames->forward(second.frame, 0.75F);
        const auto mixed = numbers(*frames, unit::power, size);
        EXPECT_NE(earlier, later);
        for (std::size_t i = 0; i < size.size(); ++i)
            ASSERT_NEAR(mixed[i], 0.75 * earlier[i] + 0.25 * later[i], mixed[i] * 1e-5) << i;
        EXPECT_EQ(numbers(*frames, unit::phase, size), phase);
    }
}

TEST_P(Frames, APixelShowsTheHighestLevelOrTheMiddlePhaseOfItsBins) {
    for (const shape size : odd_and_even) {
        constexpr std::uint32_t first_colour = 0xff000000;
        const stored_frame stored(storages().front(), size, 1);
        const auto frames = backend_->make_spectrum(stored.setup(true));
        frames->forward(stored.frame, 0);
        std::vector<std::uint32_t> palette(256);
        std::iota(palette.begin(), palette.end(), first_colour);

        for (const bool phase : {false, true})
            for (const shape picture : {size, shape{5, 7}, shape{7, 5}, shape{17, 40}}) {
                const auto values = numbers(*frames, phase ? unit::phase : unit::db, size);
                const auto columns = ranges(size.cols, picture.cols);
                const auto down_ranges = ranges(size.rows, picture.rows);
                const colouring how{columns, down_ranges, phase, phase ? -3.0F : -45.0F, phase ? 3.0F : -25.0F,
                                    palette};
                const std::size_t stride = picture.cols + 3;
                std::vector<std::uint32_t> pixels(picture.rows * stride);
                frames->prepare_colours(how);
                frames->present_colours(rows_of(pixels, picture.rows));
                finish(*frames);

                for (std::size_t i = 0; i < pixels.size(); ++i) {
                    if (i % stride >= picture.cols) {
                        ASSERT_EQ(pixels[i], 0U) << "padding " << i;
                        continue;
                    }
                    const bin_range across = columns[i % stride];
                    const bin_range down = down_ranges[i / stride];
                    float value = values[(down.first + down.count / 2) * size.cols + across.first + across.count / 2];
                    for (std::size_t bin = 0; !phase && bin < std::size_t{across.count} * down.count; ++bin)
                        value = std::max(
                            value,
                            values[(down.first + bin / across.count) * size.cols + across.first + bin % across.count]);
                    const float step = std::clamp((value - how.low) / (how.high - how.low) * 255, 0.0F, 255.0F);
                    ASSERT_NEAR(pixels[i] - first_colour, step, 0.501)
                        << "pixel " << i << " of " << picture.cols << " across";
                }
            }
    }
}

TEST_P(Frames, ARealNegativeBinHasAPhaseOfPlusPi) {
    constexpr shape size = odd_and_even[1];
    stored_frame stored(storages().front(), size, 2);
    std::ranges::fill(stored.column_weights, 1.0F);
    std::ranges::fill(stored.row_weights, -1.0F);
    // Only the top left pixel is lit, so every bin is the same negative number.
    std::ranges::fill(stored.planes[0], 0);
    stored.planes[0][1] = 255;
    const auto frames = backend_->make_spectrum(stored.setup(false));
    frames->forward(stored.frame, 0);
    EXPECT_EQ(numbers(*frames, unit::phase, size), std::vector(size.size(), std::numbers::pi_v<float>));
}

TEST_P(Frames, ATargetMayBeStoredFromTheBottomUp) {
    for (const shape size : odd_and_even) {
        const stored_frame stored(storages().front(), size, 1);
        const auto frames = backend_->make_spectrum(stored.setup(true));
        frames->forward(stored.frame, 0);
        finish(*frames);
        for (const unit wanted : {unit::db, unit::phase, unit::complex}) {
            const std::size_t stride = size.cols + 5;
            std::vector<float> upright(size.rows * stride);
            std::vector<float> turned(upright.size());
            frames->prepare_numbers(wanted);
            frames->present_numbers(rows_of(upright, size.rows));
            frames->present_numbers(upside_down(rows_of(turned, size.rows), size.rows));
            finish(*frames);
            EXPECT_NE(upright[3], 0);
            for (std::size_t i = 0; i < upright.size(); ++i)
                ASSERT_EQ(turned[(size.rows - 1 - i / stride) * stride + i % stride], upright[i]) << i;
        }
    }
}

using LargeFrames = gpu::OnDevice;

TEST_P(LargeFrames, RemovingTheMeanOfALongEvenAreaLeavesNoDc) {
    for (const shape size : {shape{2, 16384}, shape{16384, 2}}) {
        stored_frame stored(storages().front(), size, 2);
        std::fill(stored.planes[0].begin() + 2, stored.planes[0].end(), 200);
        stored.planes[0][1] = 0;
        std::ranges::fill(stored.column_weights, 1 / static_cast<float>(size.size()));
        std::ranges::fill(stored.row_weights, 1.0F);
        const auto frames = backend_->make_spectrum(stored.setup(true));
        frames->forward(stored.frame, 0);
        EXPECT_LT(numbers(*frames, unit::db, size)[size.rows / 2 * size.cols + size.cols / 2], -130) << size.cols;
    }
}

INSTANTIATE_TEST_SUITE_P(Large, LargeFrames, gpu::device_settings(), testing::PrintToStringParamName());
// The CPU's frames are held to the same promises.
const auto cpu_settings = testing::Values(gpu::device_setting{"software", backend_kind::software, std::nullopt},
                                          gpu::device_setting{"avx2", backend_kind::avx2, std::nullopt},
                                          gpu::device_setting{"widest", backend_kind::automatic, std::nullopt});

INSTANTIATE_TEST_SUITE_P(Cpu, Frames, cpu_settings, testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Cpu, LargeFrames, cpu_settings, testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Small, Frames, gpu::device_settings(), testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::video
