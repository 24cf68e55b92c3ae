// What the elements do to the process around them.
#include "harness.hpp"
#include "support/count_allocations.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <clocale>
#include <csignal>
#include <limits>

namespace kfft::test {
namespace {

struct setup {
    std::string element, input, output;
};

const std::string small = "video/x-raw,width=40,height=30";
const std::vector<setup> setups{
    {"kfftspectrum fft-size=262 freq-scale=mel bands=9", audio_caps(8000, 2), numbers},
    {"kfftspectrum fft-size=64 channel-mode=separate title=A-title-too-long-to-be-stored-in-place", audio_caps(8000, 2),
     small},
    {"kfftspectrum fft-size=64 view=overview reassign=true legend=false", audio_caps(8000), small + ",format=I420"},
    {"kfftspectrum fft-size=64 view=bars legend=false", audio_caps(8000), small},
    {"kfftspectrum backend=software", video_caps("GRAY8", 20, 37), numbers},
    {"kfftspectrum backend=software legend=false", video_caps("GRAY8", 20, 37), small},
    {"kfftspectrum backend=software view=line title=A-title-too-long-to-be-stored-in-place",
     video_caps("GRAY8", 20, 37), small},
    {"kfftmeter fft-size=64", audio_caps(8000), "audio/x-raw"},
    {"kfftspectrum backend=software view=overview legend=false", video_caps("GRAY8", 20, 37), small + ",format=NV12"},
    {"kfftvideometer backend=software", video_caps("GRAY8", 20, 37), "video/x-raw"},
};

TEST(Host, AnyFailedAllocationIsAnErrorOnTheBus) {
    const samples data = noise(400);
    for (const setup& each : setups) {
        std::size_t spared = 0;
        for (bool has_failed = true; has_failed; ++spared) {
            harness element(each.element, "", each.output);
            const gst::caps_ptr caps(gst_caps_from_string(each.input.c_str()));
            fail_allocation_after(spared);
            element.send(gst_event_new_caps(caps.get()));
            element.send_segment(0);
            element.set("window", "hamming");
            element.push(buffer_of(data.data(), 1600));
            element.send(gst_event_new_eos());
            has_failed = end_failing_allocation();
            const std::string text = element.error();
            ASSERT_EQ(text.find("memory") != std::string::npos, has_failed)
                << each.element << ", allocation " << spared << ": " << text;
        }
        EXPECT_GT(spared, 10U) << each.element;
    }
}

TEST(Host, HearsOfOneCauseOnce) {
    harness element("kfftspectrum window-size=4096", audio_caps());
    for (int i = 0; i < 3; ++i)
        element.push(noise(400));
    EXPECT_EQ(element.messages(GST_MESSAGE_ERROR).size(), 1U);
    element.set("hop-size", "100");
    element.push(noise(400));
    EXPECT_EQ(element.messages(GST_MESSAGE_ERROR).size(), 1U);
    element.flush();
    element.send_segment(0);
    element.push(noise(400));
    EXPECT_EQ(element.messages(GST_MESSAGE_ERROR).size(), 1U);
}

TEST(Host, SeesNoAllocationOfOursPerBufferInTheSteadyState) {
    const samples data = noise(400);
    for (const setup& each : setups) {
        harness element(each.element, each.input, each.output);
        const auto push_many = [&] {
            for (int i = 0; i < 50; ++i)
                ASSERT_EQ(element.push(buffer_of(data.data(), 1600, GST_CLOCK_TIME_NONE)), GST_FLOW_OK);
        };
        push_many();
        EXPECT_EQ(count_allocations(push_many), 0U) << each.element;
    }
}

TEST(Host, KeepsItsSignalHandlersFloatingPointModeAndLocale) {
    const auto handlers = [] {
        std::vector<void (*)(int)> found;
        for (int number = 1; number < SIGRTMIN; ++number) {
            struct sigaction action {};
            sigaction(number, nullptr, &action);
            found.push_back(action.sa_handler);
        }
        return found;
    };
    start_gstreamer();
    const auto before = handlers();
    const std::string locale = std::setlocale(LC_ALL, nullptr);
    std::fesetround(FE_UPWARD);
    for (const setup& each : setups) {
        harness element(each.element, each.input, each.output);
        element.push(noise(400));
        EXPECT_FALSE(element.finish().empty()) << each.element;
    }
    const volatile float least = std::numeric_limits<float>::min();
    EXPECT_GT(least / 4, 0);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(handlers(), before);
    EXPECT_EQ(std::setlocale(LC_ALL, nullptr), locale);
}

}  // namespace
}  // namespace kfft::test
