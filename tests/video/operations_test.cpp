// The CPU's reductions and correlation, against sums that are written out in full.
#include "video/cpu/cpu_backend.hpp"
#include "video/profiles.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace kfft::detail::video {
namespace {

using floats = std::vector<float>;
using std::size_t;

struct noise_frame {
    noise_frame(size_t across, size_t down) : width(across), height(down), pixels(width * height) {
        std::generate(pixels.begin(), pixels.end(), std::mt19937(width));
    }

    /// The same, moved right and down with wrapping.
    [[nodiscard]] noise_frame moved(int right, int down) const {
        noise_frame result = *this;
        for (size_t i = 0; i < pixels.size(); ++i)
            result.pixels[(i / width + height + down) % height * width + (i % width + width + right) % width] =
                pixels[i];
        return result;
    }

    [[nodiscard]] source_frame source() const { return {rows::on_host(pixels.data(), std::ptrdiff_t(width))}; }
    [[nodiscard]] std::unique_ptr<spectrum> make_spectrum(const backend& owner) const {
        const floats ones(std::max(width, height), 1);
        return owner.make_spectrum({.format = {width, height},
                                    .column_weights = std::span(ones).first(width),
                                    .row_weights = std::span(ones).first(height),
                                    .measures_luma = true});
    }

    size_t width;
    size_t height;
    std::vector<std::uint8_t> pixels;
};

const std::pair<size_t, size_t> sizes[] = {{40, 24}, {33, 21}, {20, 35}};

size_t from_centre(size_t index, size_t side) {
    return std::max(index, side / 2) - std::min(index, side / 2);
}

TEST(Operations, ProfilesAndBrightnessAreTheMeansOfTheWholeFrame) {
    const auto cpu = open_cpu_backend(backend_kind::automatic, 1);
    for (const auto& [width, height] : sizes) {
        const noise_frame frame(width, height);
        const auto made = frame.make_spectrum(*cpu);
        profiles curves(width, height);
        curves.prepare({*cpu, *made, 1, false});
        made->prepare_numbers(unit::power);
        floats power(width * height);
        float brightness = 0;
        made->forward(frame.source(), 0);
        made->present_numbers(rows::on_host(power.data(), std::ptrdiff_t(width * sizeof(float))));
        made->mean_luma(&brightness);
        curves.start(*made, 0);
        made->wait(made->submit());
        EXPECT_NEAR(brightness,
                    std::accumulate(frame.pixels.begin(), frame.pixels.end(), 0.0) / 255 / double(power.size()), 1e-6);

        const auto found = curves.finish(0).curves;
        for (size_t curve = 0; curve < profiles::count; ++curve)
            for (size_t place = 1; place < curves.size(curve); ++place) {
                double sum = 0;
                double count = 0;
                for (size_t i = 0; i < power.size(); ++i) {
                    const size_t across = from_centre(i % width, width);
                    const size_t down = from_centre(i / width, height);
                    const double u = double(across) / double(width);
                    const double v = double(down) / double(height);
                    const auto ring = size_t(std::lround(std::sqrt(u * u + v * v) * double(curves.side(2))));
                    const double is_member = std::array{across, down, ring}[curve] == place;
                    sum += is_member * power[i];
                    count += is_member;
                }
                EXPECT_NEAR(found[curve][place], sum / count, 1e-5 * sum / count) << width << ", curve " << curve;
            }
    }
}

floats gaussian(size_t side) {
    floats weights(side / 2 + 1);
    for (size_t i = 0; i < weights.size(); ++i)
        weights[i] = float(std::exp(-0.5 * std::pow(double(i) / double(side) / 0.12, 2)));
    return weights;
}

TEST(Operations, CorrelationFindsAShiftAndNewtonStepsReturnToIt) {
    const auto cpu = open_cpu_backend(backend_kind::automatic, 1);
    for (const auto& [width, height] : sizes) {
        const noise_frame first(width, height);
        const noise_frame second = first.moved(5, -3);
        const auto made = first.make_spectrum(*cpu);
        made->prepare_correlation({gaussian(width), gaussian(height)});
        made->forward(first.source(), 0);
        made->forward(second.source(), 0);
        made->cross_power();
        correlation_peak at;
        made->find_peak(&at);
        made->wait(made->submit());
        EXPECT_NEAR(at.x, 5, 0.5) << width;
        EXPECT_NEAR(at.y, -3, 0.5) << width;

        at = {5.5F, -3.4F};
        for (int step = 0; step < 3; ++step) {
            correlation_sums sums;
            made->sum_correlation(at.x, at.y, &sums);
            made->wait(made->submit());
            const float scale =
                2 * std::numbers::pi_v<float> * (sums.uu_real * sums.vv_real - sums.uv_real * sums.uv_real);
            at.x -= (sums.vv_real * sums.u_imaginary - sums.uv_real * sums.v_imaginary) / scale;
            at.y -= (sums.uu_real * sums.v_imaginary - sums.uv_real * sums.u_imaginary) / scale;
        }
        EXPECT_NEAR(at.x, 5, 1e-3) << width;
        EXPECT_NEAR(at.y, -3, 1e-3) << width;
    }
}

TEST(Operations, FlatFramesHaveNoCorrelation) {
    noise_frame flat(16, 9);
    std::fill(flat.pixels.begin(), flat.pixels.end(), 77);
    const auto made = flat.make_spectrum(*open_cpu_backend(backend_kind::automatic, 1));
    made->prepare_correlation({gaussian(16), gaussian(9)});
    made->forward(flat.source(), 0);
    made->forward(flat.source(), 0);
    made->cross_power();
    correlation_sums sums{1};
    made->sum_correlation(0, 0, &sums);
    made->wait(made->submit());
    EXPECT_EQ(sums.real, 0);
}

}  // namespace
}  // namespace kfft::detail::video
