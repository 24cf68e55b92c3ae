// The order that a queue promises. On the CUDA emulator, each of these fails if the wait behind it is missing.
#include "device_fixture.hpp"
#include "fft/device/cuda_api.hpp"
#include "fft/device/kernel_set.hpp"

#include <array>
#include <cstring>
#include <numeric>

namespace kfft::detail::gpu {
namespace {

using words = std::array<unsigned, 16>;
constexpr std::size_t bytes = sizeof(words);

words counting_from(unsigned first) {
    words values{};
    std::iota(values.begin(), values.end(), first);
    return values;
}

class Queue : public OnDevice {
protected:
    void SetUp() override {
        OnDevice::SetUp();
        if (device_)
            open();
    }

    void open() {
        constexpr tuning one_item{.group_size = 1, .vector_floats = 1};
        constexpr const char* text = "KERNEL add(unsigned amount, GLOBAL unsigned* values) {"
                                     "    values[group_index()] += amount;"
                                     "}";
        add_ = device_->compiled(text, one_item.build_options(precision::f32)).find("add");
        first_ = device_->allocate(bytes, counting_from(0).data());
        second_ = device_->allocate(bytes);
        pinned_ = device_->allocate_pinned(2 * bytes);
        queue_ = device_->make_queue();
        ASSERT_TRUE(pinned_);
        source() = counting_from(100);
        target() = {};
    }

    void TearDown() override { close(); }

    void close() {
        queue_.reset();
        add_.reset();
        first_.reset();
        second_.reset();
    }

    words& source() { return *reinterpret_cast<words*>(pinned_->data()); }
    words& target() { return *reinterpret_cast<words*>(pinned_->data() + bytes); }

    void upload() { queue_->upload({location::on_host(&source()), {first_.get()}, bytes}); }
    void add(unsigned amount) { queue_->launch(*add_, {words().size()}, amount, {first_.get()}); }
    void download(const buffer& from, words& to) { queue_->download({{&from}, location::on_host(&to), bytes}); }

    /// Through a queue of its own, so that it sees only what has been done by now.
    words contents(const buffer& from) {
        words found{};
        const auto other = device_->make_queue();
        other->download({{&from}, location::on_host(&found), bytes});
        other->finish();
        return found;
    }

    void pass_a_fence() {
        const auto point = queue_->make_fence();
        queue_->mark(*point);
        queue_->host_awaits(*point);
    }

    std::unique_ptr<kernel> add_;
    std::unique_ptr<buffer> first_;
    std::unique_ptr<buffer> second_;
    std::unique_ptr<pinned_memory> pinned_;
    std::unique_ptr<queue> queue_;
};

TEST_P(Queue, ANewBufferIsFilled) {
    EXPECT_EQ(contents(*first_), counting_from(0));
    EXPECT_EQ(contents(*second_), words{});
}

TEST_P(Queue, AKernelFollowsTheUploadAndADownloadTheKernel) {
    words pageable{};
    for (unsigned round = 0; round < 8; ++round) {
        words& found = round % 2 == 0 ? target() : pageable;
        upload();
        add(round + 1);
        download(*first_, found);
        pass_a_fence();
        EXPECT_EQ(found, counting_from(101 + round));
    }
}

TEST_P(Queue, ADownloadFollowsAnUpload) {
    // A driver whose streams truly overlap lets a download overtake only now and then.
    for (unsigned round = 0; round < 500; ++round) {
        source() = counting_from(100 + round);
        upload();
        download(*first_, target());
        queue_->finish();
        ASSERT_EQ(target(), source());
    }
}

TEST_P(Queue, ACopyFollowsAnUpload) {
    for (unsigned round = 0; round < 8; ++round) {
        source() = counting_from(100 + round);
        upload();
        queue_->copy({{first_.get()}, {second_.get()}, bytes});
        queue_->finish();
        EXPECT_EQ(contents(*second_), source());
    }
}

TEST_P(Queue, AFenceCoversALastUpload) {
    upload();
    pass_a_fence();
    source() = {};
    EXPECT_EQ(contents(*first_), counting_from(100));
}

TEST_P(Queue, AFenceCoversAKernelAfterTheLastDownload) {
    download(*second_, target());
    add(5);
    pass_a_fence();
    EXPECT_EQ(contents(*first_), counting_from(5));
}

TEST_P(Queue, DestructionLeavesNoWork) {
    download(*first_, target());
    queue_.reset();
    EXPECT_EQ(target(), counting_from(0));
}

INSTANTIATE_TEST_SUITE_P(Small, Queue,
                         testing::Values(device_setting{"opencl", backend_kind::opencl, std::nullopt},
                                         device_setting{"cuda", backend_kind::cuda, std::nullopt}),
                         testing::PrintToStringParamName());

/// In a context that is someone else's, though here that is the primary one.
class AdoptedQueue : public Queue {
protected:
    void SetUp() override {
        OnDevice::SetUp();  // NOLINT(bugprone-parent-virtual-call): Queue's would use the device that is replaced here
        if (!device_)
            return;
        ASSERT_EQ(cu().cuDevicePrimaryCtxRetain(&context_, 0), 0);
        device_ = adopt_cuda_context(context_, {context_, [](void*) { cu().cuDevicePrimaryCtxRelease(0); }});
        open();
    }

    cuda_handle context_ = nullptr;
};

TEST_P(AdoptedQueue, KernelsFollowTheOwnersWorkInTheNullStream) {
    cu().cuCtxPushCurrent(context_);
    cu().cuMemcpyHtoDAsync(first_->handle(), &source(), bytes, nullptr);
    cu().cuCtxPopCurrent(&context_);
    queue_->kernels_await_foreign_work();
    add(1);
    download(*first_, target());
    queue_->finish();
    EXPECT_EQ(target(), counting_from(101));
}

TEST_P(AdoptedQueue, AnErrorLeavesNoWork) {
    download(*first_, target());
    const launch_shape too_wide{1, 2 * device_->limits().group_size};
    EXPECT_THROW(queue_->launch(*add_, too_wide, 1U, {second_.get()}), backend_error);
    EXPECT_EQ(target(), counting_from(0));
}

INSTANTIATE_TEST_SUITE_P(Small, AdoptedQueue, testing::Values(device_setting{"cuda", backend_kind::cuda, std::nullopt}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::gpu
