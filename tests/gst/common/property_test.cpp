// Properties that change while a stream runs.
#include "harness.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>

namespace kfft::test {
namespace {

const std::string moving_pictures = "video/x-raw,format=BGRx,width=48,height=24,framerate=25/1";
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
         const std::string& container = moving_pictures) {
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
    harness element("kfftspectrum legend=false min-db=-80 max-db=-10", audio_caps(8000), moving_pictures);
    element.set("min-db", "0");
    for (const std::string& input : {audio_caps(16000), frames}) {
        element.set_input(input);
        EXPECT_EQ(push_step(element, 0), GST_FLOW_OK);
    }
    EXPECT_EQ(element.error(), "");
    element.restart(audio_caps(8000));
    EXPECT_NE(element.error().find("min-db"), std::string::npos);
}

/// An element at work, with properties that give it a memory to lose.
struct busy_element {
    std::string element;
    std::string input;
    std::string container;
    /// Makes the element's input out of `input`.
    std::string before{};
};

/// Its own value, which is a change to the element too, and some others.
std::vector<std::string> values_to_try(GObject* element, GParamSpec* spec) {
    GValue value = G_VALUE_INIT;
    g_object_get_property(element, spec->name, &value);
    std::vector<std::string> values;
    if (G_VALUE_HOLDS_ENUM(&value)) {
        const GEnumClass* type = G_PARAM_SPEC_ENUM(spec)->enum_class;
        for (const GEnumValue& choice : std::span(type->values, type->n_values))
            // A device takes seconds to start, and rounds in its own way.
            if (const std::string name = choice.value_nick; name != "opencl" && name != "cuda")
                values.push_back(name);
    } else if (G_VALUE_HOLDS_BOOLEAN(&value)) {
        values = {"false", "true"};
    } else if (G_VALUE_HOLDS_STRING(&value)) {
        values = {"", "#001122,#ffffff"};
    } else {
        GValue number = G_VALUE_INIT;
        g_value_transform(&value, g_value_init(&number, G_TYPE_DOUBLE));
        const double present = g_value_get_double(&number);
        for (const double other : {present, std::floor(1.1 * present) + 1, 2 * std::floor(present) + 2}) {
            g_value_set_double(&number, other);
            if (g_value_transform(&number, &value) && !g_param_value_validate(spec, &value))
                values.emplace_back(gst::text_ptr(gst_value_serialize(&value)).get());
        }
    }
    g_value_unset(&value);
    return values;
}

/// What comes out if a property is set before this step, or nothing if that is an error.
std::optional<std::vector<output>> outputs_with(const busy_element& tested, const char* name, const std::string& value,
                                                unsigned at) {
    std::optional<harness> first;
    std::string input = tested.input;
    if (!tested.before.empty()) {
        first.emplace(tested.before, input);
        input = gst::text_ptr(gst_caps_to_string(gst::caps_ptr(gst_pad_get_current_caps(first->get()->sinkpad)).get()))
                    .get();
    }
    harness element(tested.element, "", tested.container);
    for (unsigned step = 0; step < 8; ++step) {
        if (step == at)
            element.set(name, value);
        if (step == 0)
            element.set_input(input);
        if (push_step(first ? *first : element, step) != GST_FLOW_OK)
            return std::nullopt;
        while (GstBuffer* buffer = first ? gst_harness_try_pull(first->get()) : nullptr)
            if (element.push(gst::buffer_ptr(buffer)) != GST_FLOW_OK)
                return std::nullopt;
    }
    std::vector<output> outputs = element.finish();
    for (const message_ptr& message : element.messages(GST_MESSAGE_ELEMENT)) {
        std::string& text = outputs.emplace_back().bytes;
        const auto add_field = [](GQuark, const GValue* field, gpointer to) -> gboolean {
            gsize size = 0;
            if (G_VALUE_HOLDS(field, G_TYPE_BYTES)) {
                const void* data = g_bytes_get_data(static_cast<GBytes*>(g_value_get_boxed(field)), &size);
                static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
            } else {
                static_cast<std::string*>(to)->append(gst::text_ptr(gst_value_serialize(field)).get());
            }
            return TRUE;
        };
        gst_structure_foreach(gst_message_get_structure(message.get()), add_field, &text);
    }
    return outputs;
}

TEST(EveryProperty, ThatChangesNoValueFromTheStartChangesNoneInMidStream) {
    const std::string sound = audio_caps(8000);
    const std::string spectrum = "kfftspectrum fft-size=64 smoothing=0.2 legend=false ";
    // Bars show a small change of level only if they are tall.
    const std::string tall = "video/x-raw,format=BGRx,width=32,height=300,framerate=25/1";
    const std::string complex = "kfftspectrum fft-size=64 unit=complex window=hamming";
    for (const busy_element& tested : std::vector<busy_element>{
             {spectrum, sound, numbers},
             {spectrum + "freq-scale=mel bands=8 frames-per-buffer=3", sound, "other/tensors"},
             {spectrum + "span=0.5", sound, moving_pictures},
             {spectrum + "view=bars smoothing=0.01 fall-time=0.05 min-db=-50 max-db=-20", sound, tall},
             {spectrum + "view=overview", sound, moving_pictures},
             {spectrum, frames, numbers},
             {spectrum, frames, moving_pictures},
             {spectrum + "view=overview", frames, moving_pictures},
             {"kfftmeter fft-size=64 smoothing=0.2 interval=30000000", sound, "audio/x-raw"},
             {"kfftinverse", sound, "audio/x-raw", complex},
             {"kfftinverse", frames, "video/x-raw", complex}}) {
        const auto untouched = outputs_with(tested, nullptr, "", G_MAXUINT);
        ASSERT_TRUE(untouched && !untouched->empty()) << tested.element;
        const harness probe(tested.element, "", tested.container);
        GObject* element = G_OBJECT(probe.get()->element);
        guint count = 0;
        const std::unique_ptr<GParamSpec*, gst::released_by<g_free>> specs(
            g_object_class_list_properties(G_OBJECT_GET_CLASS(element), &count));
        std::size_t without_effect = 0;
        for (GParamSpec* spec : std::span(specs.get(), count)) {
            if (spec->owner_type != G_OBJECT_TYPE(element) || (spec->flags & G_PARAM_WRITABLE) == 0)
                continue;
            for (const std::string& value : values_to_try(element, spec)) {
                if (outputs_with(tested, spec->name, value, 0) != untouched)
                    continue;
                ++without_effect;
                EXPECT_TRUE(outputs_with(tested, spec->name, value, 3) == untouched)
                    << spec->name << "=" << value << " in " << tested.element << " from " << tested.input.substr(0, 5)
                    << " to " << tested.container.substr(0, 5);
            }
        }
        EXPECT_GE(without_effect, 3U) << tested.element;
    }
}

TEST(EveryProperty, ThatChangesOnlyTheCapsLeavesTheInverseUnbroken) {
    const auto returned = [](bool with_change) {
        harness forward("kfftspectrum fft-size=64 unit=complex", audio_caps(8000));
        harness inverse("kfftinverse", "", "audio/x-raw");
        for (unsigned step = 0; step < 8; ++step) {
            if (step == 3 && with_change)
                forward.set("kaiser-beta", "3");
            push_step(forward, step);
            inverse.set_input(
                gst::text_ptr(gst_caps_to_string(gst::caps_ptr(gst_pad_get_current_caps(forward.get()->sinkpad)).get()))
                    .get());
            while (GstBuffer* buffer = gst_harness_try_pull(forward.get()))
                inverse.push(gst::buffer_ptr(buffer));
        }
        return inverse.finish();
    };
    EXPECT_TRUE(returned(true) == returned(false));
}

}  // namespace
}  // namespace kfft::test
