// What a spectrum on a device offers besides numbers and colours in the host.
#include "device/stored_frame.hpp"

#include <numeric>

namespace kfft::detail::video {
namespace {

using Operations = gpu::OnDevice;

std::size_t distance_of(std::size_t index, std::size_t side) {
    return std::min(index, side - index);
}

double frequency_of(std::size_t index, std::size_t side) {
    return static_cast<double>(index) / static_cast<double>(side) - (2 * index < side ? 0 : 1);
}

TEST_P(Operations, MeansOfPowerAndOfLumaEqualTheirDefinition) {
    for (const shape size : odd_and_even)
        for (const bool smoothed : {false, true}) {
            const stored_frame stored(storages()[smoothed ? 3 : 1], size, 1);
            const std::size_t across = size.cols / 2 + 1;
            const std::size_t down = size.rows / 2 + 1;
            std::vector<std::uint16_t> rings;
            for (std::size_t i = 0; i < across * down; ++i)
                rings.push_back(std::min<std::size_t>((i % across + 3 * (i / across)) / 2, 7));
            std::vector<double> divisors(across + down + 8);
            std::iota(divisors.begin(), divisors.end(), 1);

            std::vector<long double> expected(divisors.size());
            long double luma = 0;
            const gpu::exact_values bins = stored.exact_spectrum(true);
            for (std::size_t i = 0; i < size.size(); ++i) {
                const std::size_t u = distance_of(i % size.cols, size.cols);
                const std::size_t v = distance_of(i / size.cols, size.rows);
                for (const std::size_t group : {u, across + v, across + down + rings[v * across + u]})
                    expected[group] += std::norm(bins[i]) / divisors[group];
                luma += stored.luma(i % size.cols, i / size.cols) / size.size();
            }

            spectrum_setup setup = stored.setup(true, smoothed);
            setup.measures_luma = true;
            const auto frames = backend_->make_spectrum(setup);
            frames->prepare_means({rings, divisors});
            std::vector<float> means(divisors.size());
            float mean_luma = 0;
            frames->forward(stored.frame, 0);
            frames->mean_power(means.data());
            frames->mean_luma(&mean_luma);
            finish(*frames);
            EXPECT_NEAR(mean_luma, luma, 1e-6);
            for (std::size_t group = 0; group < means.size(); ++group)
                ASSERT_NEAR(means[group], expected[group], 1e-5 * expected[group]) << group << " of " << size.cols;
        }
}

TEST_P(Operations, CorrelationPeaksWhereTheContentMovedTo) {
    for (const shape size : odd_and_even) {
        stored_frame first(storages().front(), size, 2);
        std::ranges::fill(first.column_weights, 1e-3F);
        std::ranges::fill(first.row_weights, 1.0F);
        stored_frame second(storages().front(), size, 2);
        second.column_weights = first.column_weights;
        second.row_weights = first.row_weights;
        // Three to the right and two up.
        for (std::size_t i = 0; i < size.size(); ++i)
            second.frame[0].row<unsigned char>((i / size.cols + size.rows - 2) % size.rows)[(i + 3) % size.cols] =
                first.planes[0][1 + i];
        std::vector<float> across(size.cols / 2 + 1);
        std::vector<float> down(size.rows / 2 + 1);
        for (auto* weights : {&across, &down})
            for (std::size_t i = 0; i + 1 < weights->size(); ++i)
                (*weights)[i] = 1 / static_cast<float>(3 + i);

        const auto frames = backend_->make_spectrum(first.setup(false));
        frames->prepare_correlation({across, down});
        constexpr float blur = 0.7F;
        correlation_peak peak;
        correlation_sums sums;
        frames->forward(first.frame, 0);
        frames->forward(second.frame, 0);
        frames->cross_power();
        frames->find_peak(&peak);
        frames->sum_correlation(3.25F, -1.875F, &sums, blur);
        finish(*frames);
        EXPECT_EQ(peak.x, 3);
        EXPECT_EQ(peak.y, -2);

        std::array<double, 6> expected{};
        for (std::size_t i = 0; i < size.size(); ++i) {
            const double u = frequency_of(i % size.cols, size.cols);
            const double v = frequency_of(i / size.cols, size.rows);
            const double weight = across[distance_of(i % size.cols, size.cols)] *
                                  down[distance_of(i / size.cols, size.rows)] *
                                  std::exp(-2 * std::pow(std::numbers::pi * blur, 2) * (u * u + v * v));
            const auto z = std::polar(weight, 2 * std::numbers::pi * (u * 0.25 + v * 0.125));
            const std::array terms{z.real(),         u * z.imag(),     v * z.imag(),
                                   u * u * z.real(), u * v * z.real(), v * v * z.real()};
            std::ranges::transform(expected, terms, expected.begin(), std::plus<>());
        }
        const std::array found{sums.real, sums.u_imaginary, sums.v_imaginary, sums.uu_real, sums.uv_real, sums.vv_real};
        for (std::size_t i = 0; i < found.size(); ++i)
            EXPECT_NEAR(found[i], expected[i], 2e-6 * expected[0]) << i;

        std::ranges::fill(second.planes[0], 0);
        frames->forward(second.frame, 0);
        frames->cross_power();
        frames->find_peak(&peak);
        frames->sum_correlation(0, 0, &sums);
        finish(*frames);
        EXPECT_EQ(std::tuple(peak.x, peak.y, sums.real), std::tuple(0, 0, 0)) << "a black frame";
    }
}

TEST_P(Operations, TheInverseNeedsNoWindow) {
    constexpr shape size = odd_and_even[1];
    const stored_frame stored(storages().front(), size, 1);
    const auto bins = test::converted<std::complex<float>>(gpu::half_plane(stored.exact_spectrum(false), size));
    const auto frames = backend_->make_spectrum({stored.format});
    frames->prepare_inverse();
    std::vector<float> values(size.size());
    frames->inverse(reinterpret_cast<const float*>(bins.data()), values.data());
    finish(*frames);
    for (std::size_t y = 0, i = 0; y < size.rows; ++y)
        for (std::size_t x = 0; x < size.cols; ++x, ++i)
            ASSERT_NEAR(values[i], stored.luma(x, y) * stored.column_weights[x] * stored.row_weights[y], 1e-8) << i;
}

TEST_P(Operations, RestoredPowerIsSmoothedOn) {
    for (const shape size : odd_and_even) {
        const stored_frame stored(storages().front(), size, 1);
        const auto frames = backend_->make_spectrum(stored.setup(true, true));
        frames->forward(stored.frame, 0.5F);
        const auto alone = numbers(*frames, unit::power, size);
        const std::vector<float> earlier(size.half_size(), 1e-3F);
        frames->restore_power(earlier.data());
        frames->forward(stored.frame, 0.5F);
        const auto mixed = numbers(*frames, unit::power, size);
        for (std::size_t i = 0; i < size.size(); ++i)
            ASSERT_NEAR(mixed[i], (alone[i] + 1e-3) / 2, mixed[i] * 1e-5) << i;
        const std::vector<float> kept = frames->smoothed_power();
        ASSERT_EQ(kept.size(), size.half_size());
        frames->forward(stored.frame, 0);
        frames->restore_power(kept.data());
        EXPECT_EQ(numbers(*frames, unit::power, size), mixed);
    }
}

TEST_P(Operations, FramesInFlightEqualFramesOneAtATime) {
    constexpr unsigned depth = 3;
    constexpr std::size_t count = 8;
    for (const shape size : odd_and_even) {
        const std::size_t bytes = size.size() * sizeof(float);
        const auto inputs = backend_->allocate(memory_kind::host, count * size.size());
        const auto outputs = backend_->allocate(memory_kind::host, count * bytes);
        ASSERT_TRUE(inputs && outputs);
        EXPECT_EQ(outputs->as_rows(0).first % 64, 0U);
        std::generate_n(inputs->as_rows(0).row<unsigned char>(0), count * size.size(), std::mt19937(1));
        const auto input = [&](std::size_t i) { return source_frame{inputs->as_rows(size.cols).from(i * size.rows)}; };
        const auto output = [&](std::size_t i) { return outputs->as_rows(bytes / size.rows).from(i * size.rows); };

        const stored_frame stored(storages().front(), size, 1);
        spectrum_setup setup = stored.setup(true, true);
        const auto plain = backend_->make_spectrum(setup);
        setup.frames_in_flight = depth;
        const auto frames = backend_->make_spectrum(setup);
        frames->prepare_numbers(unit::db);
        std::vector<fence> fences;
        std::vector<std::vector<float>> found;
        for (std::size_t i = 0; i + 1 < count + depth; ++i) {
            if (i < count) {
                frames->forward(input(i), 0.5F);
                frames->present_numbers(output(i));
                fences.push_back(frames->submit());
            }
            if (i + 1 >= depth) {
                frames->wait(fences[found.size()]);
                const float* values = output(found.size()).row<float>(0);
                found.emplace_back(values, values + size.size());
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            plain->forward(input(i), 0.5F);
            ASSERT_EQ(found[i], numbers(*plain, unit::db, size)) << "frame " << i;
        }
    }
}

TEST_P(Operations, FramesAndResultsMayStayOnTheDevice) {
    for (const shape size : odd_and_even)
        for (const unit wanted : {unit::db, unit::complex})
            for (const std::size_t offset : {0, 4}) {
                const stored_frame stored(storages()[3], size, 2);
                const auto frames = backend_->make_spectrum(stored.setup(true));
                frames->prepare_numbers(wanted);
                constexpr std::size_t stride = 256;
                const std::size_t row_bytes = 4 * (size.cols + (wanted == unit::complex ? 2 : 0));
                std::vector<float> expected(size.rows * row_bytes / 4);
                frames->forward(stored.frame, 0);
                frames->present_numbers(rows_of(expected, size.rows));

                // Both lie bottom up, in one block.
                const auto block = backend_->allocate(memory_kind::device, 2 * size.rows * stride);
                const rows pixels = block->as_rows(stride).from(0, offset);
                const rows result = pixels.from(size.rows);
                const rows packed = rows::on_host(&stored.planes[0][1], stored.frame[0].stride);
                for (std::size_t y = 0; y < size.rows; ++y)
                    frames->copy(packed.from(y), pixels.from(size.rows - 1 - y), 4 * size.cols, 1);
                const rows top = upside_down(pixels, size.rows);
                frames->forward({top.from(0, 3), top.from(0, 2), top.from(0, 1)}, 0);
                frames->present_numbers(upside_down(result, size.rows));
                std::vector<float> found(expected.size());
                for (std::size_t y = 0; y < size.rows; ++y)
                    frames->copy(result.from(size.rows - 1 - y), rows_of(found, size.rows).from(y), row_bytes, 1);
                finish(*frames);
                ASSERT_EQ(found, expected) << size.cols << " across, at " << offset;
            }
}

TEST_P(Operations, ACopyLeavesTheGapsBetweenRowsAlone) {
    const auto frames = backend_->make_spectrum({{.width = 2, .height = 2}});
    const auto first = backend_->allocate(memory_kind::device, 100);
    const auto second = backend_->allocate(memory_kind::device, 100);
    std::string text = "ab-cd-ef";
    std::string found(10, '.');
    frames->copy(rows::on_host(text.data(), 3), first->as_rows(8).from(1, 5), 2, 3);
    frames->copy(first->as_rows(8).from(1, 5), second->as_rows(16).from(0, 1), 2, 3);
    frames->copy(second->as_rows(16).from(0, 1), rows::on_host(found.data(), 4), 2, 3);
    finish(*frames);
    EXPECT_EQ(found, "ab..cd..ef");
}

TEST_P(Operations, APageSurroundsItsPicture) {
    constexpr shape page_size{17, 45};
    for (const shape size : odd_and_even)
        for (const shape picture : {size, shape{5, 7}}) {
            const stored_frame stored(storages().front(), size, 1);
            const auto frames = backend_->make_spectrum(stored.setup(true));
            std::vector<std::uint32_t> palette(256);
            std::iota(palette.begin(), palette.end(), 0xff000000);
            frames->prepare_colours(
                {ranges(size.cols, picture.cols), ranges(size.rows, picture.rows), false, -45, -25, palette});

            std::vector<std::uint32_t> expected(page_size.size());
            std::iota(expected.begin(), expected.end(), 1);
            const auto held = backend_->allocate(memory_kind::device, 4 * page_size.size());
            const auto block = backend_->allocate(memory_kind::device, page_size.rows * 256);
            const page around{held->as_rows(4 * page_size.cols), page_size.cols, page_size.rows, 6, 2};
            const rows target = block->as_rows(256);
            frames->copy(rows_of(expected, page_size.rows), around.pixels, 4 * page_size.cols, page_size.rows);
            finish(*frames);

            std::vector<std::uint32_t> found(page_size.size());
            frames->forward(stored.frame, 0);
            frames->present_page(around, target);
            frames->copy(target, rows_of(found, page_size.rows), 4 * page_size.cols, page_size.rows);
            frames->present_colours(rows_of(expected, page_size.rows).from(around.top, 4 * around.left));
            finish(*frames);
            // A row that is its own mirror image may round differently on the two ways.
            for (std::size_t i = 0; i < found.size(); ++i)
                ASSERT_NEAR(found[i], expected[i], expected[i] >= palette[0] ? 1 : 0) << i;
        }
}

INSTANTIATE_TEST_SUITE_P(Small, Operations, gpu::device_settings(), testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::video
