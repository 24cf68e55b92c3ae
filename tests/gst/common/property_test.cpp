// Properties that change while a stream runs.
#include "harness.hpp"

#include <gtest/gtest.h>

namespace kfft::test {
namespace {

const std::string pictures = "video/x-raw,format=BGRx,width=48,height=24,framerate=25/1";
const std::string frames = video_caps("GRAY8", 32, 40, "25/1");

/// 40 ms of sound at 8 kHz, or a frame.
GstFlowReturn push_step(harness& element, unsigned step) {
    const samples data = noise(320, step + 1);
    return element.push(buffer_of(data.data(), 1280, step * 40 * GST_MSECOND));
}

using changes = std::vector<std::pair<const char*, const char*>>;

struct run {
    std::vector<output> outputs;
    std::size_t warnings = 0;
};

/// Twelve steps, with changes before the fifth and the ninth.
run play(const std::string& properties, const std::string& input, const changes& first, const changes& second,
         const std::string& container = pictures) {
    harness element("kfftspectrum legend=false fft-size=64 span=0.5 " + properties, input, container);
    for (unsigned step = 0; step < 12; ++step) {
        for (const auto& [name, value] : step == 4 ? first : step == 8 ? second : changes{})
            element.set(name, value);
        EXPECT_EQ(push_step(element, step), GST_FLOW_OK) << "step " << step;
    }
    run played{element.finish()};
    for (const message_ptr& message : element.messages(GstMessageType(GST_MESSAGE_WARNING | GST_MESSAGE_ERROR))) {
        EXPECT_EQ(message->type, GST_MESSAGE_WARNING) << error_text(message.get());
        ++played.warnings;
    }
    return played;
}

TEST(DisplaySettings, ThoseThatCannotWorkLeaveThePictureAsItWasWithOneWarning) {
    struct trial {
        std::string properties;
        std::string input;
        changes wrong;
    };
    for (const trial& each :
         std::vector<trial>{{"min-db=-80 max-db=-10", audio_caps(8000), {{"min-db", "0"}}},
                            {"min-db=-80 max-db=-10", frames, {{"max-db", "-90"}}},
                            {"min-freq=100 max-freq=3000", audio_caps(8000), {{"min-freq", "3500"}}},
                            {"reassign=true", audio_caps(8000), {{"view", "bars"}}},
                            {"view=bars", audio_caps(8000), {{"unit", "phase"}}},
                            {"unit=phase", frames, {{"view", "line"}}},
                            {"", frames, {{"view", "bars"}}},
                            {"min-db=-80 max-db=-10", audio_caps(8000), {{"view", "overview"}, {"min-db", "0"}}}}) {
        SCOPED_TRACE(each.properties + " " + each.wrong[0].first);
        // With no frame rate in the caps, a view could choose its own.
        const std::string container = "video/x-raw,format=BGRx,width=48,height=24";
        const run found = play(each.properties, each.input, each.wrong, {}, container);
        EXPECT_TRUE(found.outputs == play(each.properties, each.input, {}, {}, container).outputs);
        EXPECT_EQ(found.warnings, 1U);
    }
}

TEST(DisplaySettings, ApplyTogetherOnceTheyWork) {
    const std::string start = "min-db=-80 max-db=-10";
    for (const std::string& input : {audio_caps(8000), frames})
        EXPECT_TRUE(play(start, input, {{"min-db", "-5"}}, {{"max-db", "30"}}).outputs ==
                    play(start, input, {}, {{"min-db", "-5"}, {"max-db", "30"}}).outputs);
}

TEST(DisplaySettings, ThoseThatCannotWorkHoldUpNoChangeOfTheAnalysis) {
    const std::string start = "min-db=-80 max-db=-10";
    EXPECT_TRUE(play(start, audio_caps(8000), {{"min-db", "0"}}, {{"fft-size", "128"}}).outputs ==
                play(start, audio_caps(8000), {}, {{"fft-size", "128"}}).outputs);
}

TEST(DisplaySettings, SurviveNewInputCapsButAreAnErrorAtTheStart) {
    harness element("kfftspectrum legend=false min-db=-80 max-db=-10", audio_caps(8000), pictures);
    element.set("min-db", "0");
    for (const std::string& input : {audio_caps(16000), frames}) {
        element.set_input(input);
        EXPECT_EQ(push_step(element, 0), GST_FLOW_OK);
    }
    EXPECT_EQ(element.error(), "");
    element.restart(audio_caps(8000));
    EXPECT_NE(element.error().find("min-db"), std::string::npos);
}

}  // namespace
}  // namespace kfft::test
