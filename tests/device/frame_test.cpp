#include "device/device_fixture.hpp"

#include <numeric>
#include <random>

namespace kfft::detail::gpu {
namespace {

struct storage {
    const char* name;
    video_format format;
    /// Of each component: its plane, and its word's place in a pixel.
    std::array<std::pair<unsigned, unsigned>, 3> places{};
};

video_format colour(unsigned word_bytes, unsigned step, std::array<unsigned, 3> shifts, std::uint32_t mask) {
    video_format format{.word_bytes = word_bytes, .component_count = 3};
    const std::array<float, 3> shares{0.2126F, 0.7152F, 0.0722F};
    for (unsigned c = 0; c < 3; ++c)
        format.components[c] = {step, shifts[c], mask, shares[c] / static_cast<float>(mask)};
    return format;
}

const std::vector<storage>& storages() {
    static const std::vector<storage> all{
        {"GRAY8", {}},
        {"UYVY", {.components = {{{2, 0, 0xff, 1.0F / 219}}}, .black = 16.0F / 219}, {{{0, 1}}}},
        {"P010_BE",
         {.word_bytes = 2, .big_endian = true, .components = {{{2, 6, 0x3ff, 1.0F / 876}}}, .black = 64.0F / 876}},
        {"xBGR", colour(1, 4, {}, 0xff), {{{0, 3}, {0, 2}, {0, 1}}}},
        {"GBR_12LE", colour(2, 2, {}, 0xfff), {{{2, 0}, {0, 0}, {1, 0}}}},
        {"BGR10A2_LE", colour(4, 4, {20, 10, 0}, 0x3ff)},
    };
    return all;
}

/// Noise in padded rows, at an odd address, with nothing after the last pixel.
struct stored_frame {
    stored_frame(const storage& kind, shape frame_size, unsigned seed) : format(kind.format), size(frame_size) {
        format.width = size.cols;
        format.height = size.rows;
        std::mt19937 random(seed);
        const std::size_t row_bytes = size.cols * format.components[0].step;
        const std::size_t stride = row_bytes + seed % 2 * 5;
        for (auto& plane : planes) {
            plane.resize(1 + (size.rows - 1) * stride + row_bytes);
            std::generate(plane.begin(), plane.end(), std::ref(random));
        }
        for (unsigned c = 0; c < format.component_count; ++c)
            frame.components[c] = {&planes[kind.places[c].first][1 + kind.places[c].second], stride};
        for (std::size_t x = 0; x < size.cols; ++x)
            column_weights.push_back(static_cast<float>(1 + x % 5) / static_cast<float>(size.size()));
        for (std::size_t y = 0; y < size.rows; ++y)
            row_weights.push_back(1 / static_cast<float>(1 + y % 3));
    }

    [[nodiscard]] frame_setup setup(bool remove_mean, bool smoothed = false) const {
        return {format, column_weights, row_weights, remove_mean, smoothed};
    }

    [[nodiscard]] long double luma(std::size_t x, std::size_t y) const {
        long double sum = -format.black;
        for (unsigned c = 0; c < format.component_count; ++c) {
            const luma_component& part = format.components[c];
            const auto* bytes = static_cast<const unsigned char*>(frame.components[c].first) +
                                y * frame.components[c].stride + x * part.step;
            std::uint32_t word = 0;
            for (unsigned i = 0; i < format.word_bytes; ++i)
                word = word << 8 | bytes[format.big_endian ? i : format.word_bytes - 1 - i];
            sum += static_cast<long double>(word >> part.shift & part.mask) * part.weight;
        }
        return sum;
    }

    [[nodiscard]] exact_values spectrum(bool remove_mean) const {
        const auto weight = [&](std::size_t i) {
            return 1.0L * column_weights[i % size.cols] * row_weights[i / size.cols];
        };
        long double sum = 0;
        long double total_weight = 0;
        for (std::size_t i = 0; i < size.size(); ++i) {
            sum += weight(i) * luma(i % size.cols, i / size.cols);
            total_weight += weight(i);
        }
        exact_values samples;
        for (std::size_t i = 0; i < size.size(); ++i)
            samples.emplace_back(weight(i) *
                                 (luma(i % size.cols, i / size.cols) - (remove_mean ? sum / total_weight : 0)));
        return test::dft_2d(samples, size.rows);
    }

    [[nodiscard]] exact_values centred_spectrum() const {
        const exact_values bins = spectrum(false);
        exact_values centred(bins.size());
        for (std::size_t i = 0; i < bins.size(); ++i)
            centred[(i / size.cols + size.rows / 2) % size.rows * size.cols +
                    (i % size.cols + size.cols / 2) % size.cols] = bins[i];
        return centred;
    }

    video_format format;
    shape size;
    std::array<std::vector<unsigned char>, 3> planes;
    video_frame frame;
    std::vector<float> column_weights;
    std::vector<float> row_weights;
};

std::vector<float> numbers(frame_transform& frames, unit wanted, shape size) {
    std::vector<float> values(size.size());
    frames.read_numbers(wanted, values.data());
    return values;
}

using Frames = OnDevice;

TEST_P(Frames, EveryStorageGivesTheSpectrumOfItsLuma) {
    unsigned seed = 0;
    for (const storage& kind : storages())
        for (const shape size : {shape{9, 18}, shape{1, 3}, shape{4, 1}}) {
            const stored_frame stored(kind, size, ++seed);
            const bool remove_mean = seed / 2 % 2 == 0;
            const auto frames = provider_->make_frame_transform(stored.setup(remove_mean));
            frames->load(stored.frame, 0);
            std::vector<std::complex<float>> bins(size.half_size());
            frames->read_numbers(unit::complex, reinterpret_cast<float*>(bins.data()));
            EXPECT_LT(relative_error(bins, half_plane(stored.spectrum(remove_mean), size)), 1e-6)
                << kind.name << ", " << size.rows << " rows of " << size.cols;
        }
}

TEST_P(Frames, EveryUnitIsCentred) {
    for (const shape size : {shape{9, 35}, shape{10, 36}, shape{1, 1}}) {
        const stored_frame stored(storages().front(), size, 1);
        const auto frames = provider_->make_frame_transform(stored.setup(false));
        frames->load(stored.frame, 0);
        const auto level = numbers(*frames, unit::db, size);
        const auto magnitude = numbers(*frames, unit::magnitude, size);
        const auto power = numbers(*frames, unit::power, size);
        const auto phase = numbers(*frames, unit::phase, size);
        const exact_values expected = stored.centred_spectrum();
        for (std::size_t i = 0; i < size.size(); ++i) {
            ASSERT_LT(std::abs(std::polar<long double>(magnitude[i], phase[i]) - expected[i]), 1e-6) << i;
            ASSERT_NEAR(power[i], magnitude[i] * magnitude[i], power[i] * 1e-5) << i;
            ASSERT_NEAR(level[i], 10 * std::log10(power[i]), 1e-3) << i;
        }
    }
}

TEST_P(Frames, AFlatFrameWithoutItsMeanIsTheFloor) {
    constexpr shape size{9, 19};
    for (const storage& kind : storages()) {
        stored_frame stored(kind, size, 1);
        for (auto& plane : stored.planes)
            std::fill(plane.begin(), plane.end(), 0x5b);
        const auto frames = provider_->make_frame_transform(stored.setup(true));
        frames->load(stored.frame, 0);
        EXPECT_EQ(numbers(*frames, unit::db, size), std::vector<float>(size.size(), -200)) << kind.name;
        EXPECT_EQ(numbers(*frames, unit::phase, size), std::vector<float>(size.size(), 0)) << kind.name;
    }
}

TEST_P(Frames, SmoothingMixesPowerAndLeavesPhaseAlone) {
    constexpr shape size{9, 20};
    const stored_frame first(storages().front(), size, 1);
    const stored_frame second(storages().front(), size, 2);
    const auto frames = provider_->make_frame_transform(first.setup(true, true));
    frames->load(second.frame, 0);
    const auto later = numbers(*frames, unit::power, size);
    const auto phase = numbers(*frames, unit::phase, size);
    frames->load(first.frame, 0);
    const auto earlier = numbers(*frames, unit::power, size);
    frames->load(second.frame, 0.75F);
    const auto mixed = numbers(*frames, unit::power, size);
    EXPECT_NE(earlier, later);
    for (std::size_t i = 0; i < size.size(); ++i)
        ASSERT_NEAR(mixed[i], 0.75 * earlier[i] + 0.25 * later[i], mixed[i] * 1e-5) << i;
    EXPECT_EQ(numbers(*frames, unit::phase, size), phase);
}

std::vector<bin_range> ranges(std::size_t bins, std::size_t pixels) {
    std::vector<bin_range> all;
    for (std::size_t i = 0; i < pixels; ++i) {
        const auto first = static_cast<std::uint32_t>(i * bins / pixels);
        all.push_back({first, std::max(1U, static_cast<std::uint32_t>((i + 1) * bins / pixels) - first)});
    }
    return all;
}

TEST_P(Frames, APixelShowsTheHighestLevelOrTheMiddlePhaseOfItsBins) {
    constexpr shape size{12, 34};
    constexpr std::uint32_t first_colour = 0xff000000;
    const stored_frame stored(storages().front(), size, 1);
    const auto frames = provider_->make_frame_transform(stored.setup(true));
    frames->load(stored.frame, 0);
    std::vector<std::uint32_t> palette(256);
    std::iota(palette.begin(), palette.end(), first_colour);

    for (const bool phase : {false, true})
        for (const shape picture : {size, shape{5, 7}, shape{7, 5}, shape{17, 40}}) {
            const auto values = numbers(*frames, phase ? unit::phase : unit::db, size);
            const auto columns = ranges(size.cols, picture.cols);
            const auto rows = ranges(size.rows, picture.rows);
            const colouring how{columns, rows, phase, phase ? -3.0F : -45.0F, phase ? 3.0F : -25.0F, palette};
            const std::size_t stride = picture.cols + 3;
            std::vector<std::uint32_t> pixels(picture.rows * stride);
            frames->read_picture(how, pixels.data(), stride);

            for (std::size_t i = 0; i < pixels.size(); ++i) {
                if (i % stride >= picture.cols) {
                    ASSERT_EQ(pixels[i], 0U) << "padding " << i;
                    continue;
                }
                const bin_range across = columns[i % stride];
                const bin_range down = rows[i / stride];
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

using LargeFrames = OnDevice;

TEST_P(LargeFrames, RemovingTheMeanOfALongEvenAreaLeavesNoDc) {
    for (const shape size : {shape{2, 16384}, shape{16384, 2}}) {
        stored_frame stored(storages().front(), size, 2);
        std::fill(stored.planes[0].begin() + 2, stored.planes[0].end(), 200);
        stored.planes[0][1] = 0;
        std::ranges::fill(stored.column_weights, 1 / static_cast<float>(size.size()));
        std::ranges::fill(stored.row_weights, 1.0F);
        const auto frames = provider_->make_frame_transform(stored.setup(true));
        frames->load(stored.frame, 0);
        EXPECT_LT(numbers(*frames, unit::db, size)[size.rows / 2 * size.cols + size.cols / 2], -130) << size.cols;
    }
}

INSTANTIATE_TEST_SUITE_P(Large, LargeFrames, device_settings(), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Small, Frames, device_settings(), testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::gpu
