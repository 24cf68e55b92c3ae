// What the element's tests cannot reach: the C++ interface and a failing device.
#include "video/frame_analyser.hpp"

#include <kfft/error.hpp>
#include <kfft/video_analyser.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace kfft::detail {
namespace {

using floats = std::vector<float>;

/// Works on the CPU, and is lost at its n-th call.
class failing_device final : public provider {
public:
    explicit failing_device(int calls) : calls_left_(calls) {}

    [[nodiscard]] std::string description() const override { return "failing"; }
    [[nodiscard]] std::unique_ptr<frame_transform> make_frame_transform(const frame_setup& setup) const override {
        count_call();
        return std::make_unique<transform>(*this,
                                           open_provider(backend_kind::automatic, {})->make_frame_transform(setup));
    }
    [[nodiscard]] std::unique_ptr<complex_transform<float>> make_complex_float(shape) const override { return {}; }
    [[nodiscard]] std::unique_ptr<complex_transform<double>> make_complex_double(shape) const override { return {}; }
    [[nodiscard]] std::unique_ptr<real_transform<float>> make_real_float(shape) const override { return {}; }
    [[nodiscard]] std::unique_ptr<real_transform<double>> make_real_double(shape) const override { return {}; }

private:
    struct transform final : frame_transform {
        transform(const failing_device& owner, std::unique_ptr<frame_transform> real)
            : device(owner), cpu(std::move(real)) {}
        void load(const video_frame& frame, float keep) override {
            device.count_call();
            cpu->load(frame, keep);
        }
        void read_numbers(unit wanted, float* values) override {
            device.count_call();
            cpu->read_numbers(wanted, values);
        }
        void read_picture(const colouring&, std::uint32_t*, std::size_t) override { device.count_call(); }

        const failing_device& device;
        std::unique_ptr<frame_transform> cpu;
    };

    void count_call() const {
        if (calls_left_-- <= 0)
            throw backend_error("the device was lost");
    }

    mutable int calls_left_;
};

floats two_frames(frame_analyser& analyser) {
    floats values(2 * 12);
    const std::uint8_t pixels[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9};
    for (std::size_t frame = 0; frame < 2; ++frame) {
        analyser.load({{{{pixels + frame, 4}}}}, 0.1);
        analyser.read_numbers(unit::power, &values[frame * 12]);
    }
    return values;
}

TEST(FrameAnalyser, AutoLeavesALostDeviceWithOneWarningAndNoLostFrame) {
    const video_format format{4, 3};
    const failing_device healthy(100);
    frame_analyser plain({}, format, &healthy);
    const floats expected = two_frames(plain);
    for (int calls = 0; calls < 5; ++calls) {
        const failing_device device(calls);
        frame_analyser analyser({}, format, &device);
        EXPECT_EQ(two_frames(analyser), expected) << calls;
        EXPECT_NE(analyser.active_backend(), "failing");
        EXPECT_NE(analyser.take_warning().value_or("").find("was lost"), std::string::npos);
        EXPECT_FALSE(analyser.take_warning());
    }
}

TEST(FrameAnalyser, NamedBackendNeverFallsBack) {
    const failing_device device(2);
    frame_analyser analyser({.backend = backend_kind::opencl}, {4, 3}, &device);
    EXPECT_THROW(two_frames(analyser), backend_error);
}

TEST(FrameAnalyser, SmoothingFallsByItsTimeConstant) {
    frame_analyser analyser({.detrend = detrend::none, .smoothing = 0.1, .backend = backend_kind::software}, {1, 1});
    float power = 0;
    for (const std::uint8_t pixel : {255, 0}) {
        analyser.load({{{{&pixel, 1}}}}, 0.1);
        analyser.read_numbers(unit::power, &power);
    }
    EXPECT_NEAR(power, std::exp(-1), 1e-6);
}

TEST(VideoAnalyser, RefusesWhatItCannotReadAndStillWorks) {
    const analysis_settings settings{.detrend = detrend::none, .unit = unit::power, .backend = backend_kind::software};
    EXPECT_THROW(video_analyser(settings, {0, 2}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .word_bytes = 3}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .word_bytes = 2}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .component_count = 4}), error);

    video_analyser analyser(settings, {2, 2});
    const std::uint8_t white[] = {255, 255, 255, 255};
    const video_frame frame{{{{white, 2}}}};
    floats power(analyser.frame_size());
    EXPECT_THROW(analyser.analyse({}, power), error);
    EXPECT_THROW(analyser.analyse({{{{white, 1}}}}, power), error);
    EXPECT_THROW(analyser.analyse(frame, std::span(power).first(3)), error);
    EXPECT_THROW(analyser.analyse(frame, power, -1), error);
    analyser.analyse(frame, power);
    EXPECT_NEAR(power.at(3), 1, 1e-6);
}

}  // namespace
}  // namespace kfft::detail
