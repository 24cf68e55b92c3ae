// A spectrum's operations take effect in the order of the calls, even with no fence between them. On the CUDA emulator,
// each of these fails if the wait behind it is missing.
#include "device/stored_frame.hpp"
#include "fft/device/cuda_api.hpp"

#include <kfft/video_meter.hpp>

#include <algorithm>
#include <cstring>
#include <random>

namespace kfft::detail::video {
namespace {

constexpr shape size{6, 8};
constexpr std::size_t row_bytes = size.cols * sizeof(float);

class Order : public gpu::OnDevice {
protected:
    void SetUp() override {
        OnDevice::SetUp();
        if (backend_)
            open();
    }

    void open() {
        pinned_ = backend_->allocate(memory_kind::host, 2 * size.rows * row_bytes);
        target_ = pinned_->as_rows(row_bytes);
        frames_ = backend_->make_spectrum(stored_.setup(false));
        frames_->forward(stored_.frame, 0);
        expected_ = numbers(*frames_, unit::db, size);
    }

    /// The target is pinned, so that nothing waits for it by itself.
    void start_a_frame() {
        std::memset(target_.row<void>(0), 0, size.rows * row_bytes);
        frames_->forward(stored_.frame, 0);
        frames_->present_numbers(target_);
    }

    [[nodiscard]] std::vector<float> written() const { return {target_.row<float>(0), target_.row<float>(size.rows)}; }

    const stored_frame stored_{storages().front(), size, 2};
    std::unique_ptr<memory_block> pinned_;
    rows target_;
    std::unique_ptr<spectrum> frames_;
    std::vector<float> expected_;
};

TEST_P(Order, ARefusalLeavesNoTargetInUse) {
    float value = 0;
    const auto block = backend_->allocate(memory_kind::device, row_bytes);
    const std::function<void()> refused[] = {[&] { frames_->mean_power(&value); }, [&] { frames_->mean_luma(&value); },
                                             [&] { frames_->forward({block->as_rows(std::ptrdiff_t{1} << 31)}, 0); }};
    for (const auto& ask : refused) {
        open();
        start_a_frame();
        EXPECT_THROW(ask(), backend_error);
        EXPECT_EQ(written(), expected_);
    }
}

TEST_P(Order, DestructionFinishesWhatWasSubmitted) {
    start_a_frame();
    (void)frames_->submit();
    frames_.reset();
    EXPECT_EQ(written(), expected_);
}

TEST_P(Order, ACopyInTheHostFollowsTheResultThatItCopies) {
    std::vector<float> copied(size.size());
    start_a_frame();
    frames_->copy(target_, rows_of(copied, size.rows), row_bytes, size.rows);
    finish(*frames_);
    EXPECT_EQ(copied, expected_);
}

TEST_P(Order, AFrameWithWiderRowsMayFollowAtOnce) {
    constexpr std::size_t stride = 1000;
    const std::vector<std::uint8_t> black(size.rows * stride);
    start_a_frame();
    frames_->forward({rows::on_host(black.data(), stride)}, 0);
    finish(*frames_);
    EXPECT_EQ(written(), expected_);
}

TEST_P(Order, AnInverseFollowsTheBinsThatItIsGiven) {
    frames_->prepare_inverse();
    frames_->prepare_numbers(unit::complex);
    frames_->forward(stored_.frame, 0);
    frames_->present_numbers(pinned_->as_rows((size.cols / 2 + 1) * 2 * sizeof(float)));
    std::vector<float> values(size.size());
    frames_->inverse(target_.row<float>(0), values.data());
    finish(*frames_);
    for (std::size_t x = 0; x < size.cols; ++x)
        EXPECT_NEAR(values[x], stored_.luma(x, 0) * stored_.column_weights[x], 1e-6);
}

TEST_P(Order, NewColoursLeaveAnEarlierPictureAsItWasAskedFor) {
    const auto columns = ranges(size.cols, size.cols);
    const auto lines = ranges(size.rows, size.rows);
    frames_->prepare_colours({columns, lines, false, -120, 0, std::vector<std::uint32_t>(256, 1)});
    frames_->forward(stored_.frame, 0);
    frames_->present_colours(target_);
    frames_->prepare_colours({columns, lines, false, -120, 0, std::vector<std::uint32_t>(256, 2)});
    finish(*frames_);
    EXPECT_EQ(*target_.row<std::uint32_t>(0), 1U);
}

TEST_P(Order, NewGroupsLeaveEarlierMeansAsTheyWereAskedFor) {
    const std::vector<std::uint16_t> rings((size.cols / 2 + 1) * (size.rows / 2 + 1));
    const std::size_t groups = size.cols / 2 + size.rows / 2 + 3;
    std::vector<float> expected(groups);
    std::vector<float> found(groups);
    frames_->prepare_means({rings, std::vector<double>(groups, 1)});
    frames_->forward(stored_.frame, 0);
    frames_->mean_power(expected.data());
    finish(*frames_);
    frames_->mean_power(found.data());
    frames_->prepare_means({rings, std::vector<double>(groups, 2)});
    finish(*frames_);
    EXPECT_EQ(found, expected);
}

TEST_P(Order, NewWeightsLeaveAnEarlierCorrelationAsItWasAskedFor) {
    const auto prepare = [&](float weight) {
        frames_->prepare_correlation({std::vector(size.cols / 2 + 1, weight), std::vector(size.rows / 2 + 1, 1.0F)});
    };
    correlation_sums sums;
    prepare(1);
    frames_->forward(stored_.frame, 0);
    frames_->forward(stored_.frame, 0);
    frames_->cross_power();
    frames_->sum_correlation(0, 0, &sums);
    prepare(2);
    finish(*frames_);
    EXPECT_NEAR(sums.real, size.size(), 1e-3);
}

TEST_P(Order, TheMeterWaitsForEachStepOfItsSearch) {
    constexpr std::size_t side = 32;
    std::vector<std::uint8_t> scene(side * (side + 3));
    std::generate(scene.begin(), scene.end(), [noise = std::mt19937()]() mutable { return std::uint8_t(noise()); });
    video_meter meter({{"backend", GetParam().name}}, {side, side});
    meter.measure({{{{&scene[3 * side], side}}}});
    meter.measure({{{{scene.data(), side}}}});
    EXPECT_NEAR(meter.shift_x(), 0, 0.2);
    EXPECT_NEAR(meter.shift_y(), 3, 0.2);
}

const gpu::device_setting opencl{"opencl", backend_kind::opencl, std::nullopt};
const gpu::device_setting cuda{"cuda", backend_kind::cuda, std::nullopt};
INSTANTIATE_TEST_SUITE_P(Small, Order, testing::Values(opencl, cuda), testing::PrintToStringParamName());

using AdoptedOrder = Order;

TEST_P(AdoptedOrder, AFrameIsReadAfterItsProducersWorkInTheNullStream) {
    using gpu::cu;
    gpu::cuda_handle context = nullptr;
    ASSERT_EQ(cu().cuDevicePrimaryCtxRetain(&context, 0), 0);
    backend_ = adopt_cuda_context(context, {context, [](void*) { cu().cuDevicePrimaryCtxRelease(0); }});
    open();
    const auto block = backend_->allocate(memory_kind::device, size.size());
    const rows pixels = block->as_rows(size.cols);
    cu().cuCtxPushCurrent(context);
    cu().cuMemcpyHtoDAsync(pixels.first, stored_.frame[0].row<void>(0), size.size(), nullptr);
    cu().cuCtxPopCurrent(&context);
    frames_->forward({pixels}, 0);
    frames_->present_numbers(target_);
    finish(*frames_);
    EXPECT_EQ(written(), expected_);
}

INSTANTIATE_TEST_SUITE_P(Small, AdoptedOrder, testing::Values(cuda), testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::video
