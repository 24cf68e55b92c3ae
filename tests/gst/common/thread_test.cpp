// Whole pipelines among threads: properties that change, and many starts and stops.
#include "harness.hpp"
#include "support/sole_owner.hpp"

#include <gtest/gtest.h>

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <iostream>
#include <set>
#include <thread>

namespace kfft::test {
namespace {

const std::string sound = "audiotestsrc name=in wave=saw samplesperbuffer=800 ! audio/x-raw,rate=16000 ! ";
const std::string frames = "videotestsrc name=in pattern=ball ! video/x-raw,format=I420,width=48,height=30 ! ";
const std::string pictures = "capsfilter name=size caps=video/x-raw,width=160,height=90,framerate=20/1";

/// Each has one element named `tested`.
const std::vector<std::string> on_the_cpu{
    sound + "audioresample ! kfftspectrum name=tested ! " + numbers,
    sound + "audioresample ! kfftspectrum name=tested ! " + pictures,
    sound + "kfftmeter name=tested",
    frames + "kfftvideometer name=tested",
    frames + "kfftspectrum name=tested ! " + numbers,
    frames + "kfftspectrum name=tested ! video/x-raw",
    sound + "kfftspectrum unit=complex fft-size=256 ! kfftinverse name=tested",
    frames + "kfftspectrum unit=complex window=rectangular detrend=none ! kfftinverse name=tested",
    sound + "kfftconvolve name=tested",
    sound + "kfftdenoise name=tested",
};
const std::vector<std::string> on_drivers{
    frames + "kfftspectrum name=tested backend=opencl ! " + numbers,
    frames + "glupload ! kfftglspectrum name=tested ! gldownload ! video/x-raw",
};

bool uses_gl(const std::string& description) {
    return description.find("glupload") != std::string::npos;
}

/// Sums up what reaches its sink, and counts what enters the tested element.
class pipeline {
public:
    explicit pipeline(const std::string& description, int buffers = -1) {
        start_gstreamer();
        bin_.reset(GST_ELEMENT(
            gst_object_ref_sink(gst_parse_launch((description + " ! fakesink name=out").c_str(), nullptr))));
        g_object_set(find("in").get(), "num-buffers", buffers, nullptr);
        watch("tested", [](GstPad*, GstPadProbeInfo*, gpointer self) {
            // Relaxed, so that counting hides no race.
            static_cast<pipeline*>(self)->inputs_.fetch_add(1, std::memory_order_relaxed);
            return GST_PAD_PROBE_OK;
        });
        watch("out", [](GstPad*, GstPadProbeInfo* info, gpointer self) {
            GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
            std::string bytes(gst_buffer_get_size(buffer), '\0');
            gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
            auto& digest = static_cast<pipeline*>(self)->digest_;
            digest = digest * 31 + std::hash<std::string>{}(bytes) + buffer->pts;
            return GST_PAD_PROBE_OK;
        });
    }
    /// Frees the elements on this thread, since TSan cannot see that GLib's reference count orders two threads.
    ~pipeline() {
        stop();
        EXPECT_TRUE(become_sole_owner(bin_.get())) << "something keeps the pipeline alive";
    }

    [[nodiscard]] gst::object_ptr<GstElement> find(const char* name) const {
        return gst::object_ptr<GstElement>(gst_bin_get_by_name(GST_BIN(bin_.get()), name));
    }

    void start() {
        digest_ = 0;
        gst_element_set_state(bin_.get(), GST_STATE_PLAYING);
    }
    void stop() { gst_element_set_state(bin_.get(), GST_STATE_NULL); }
    void start_and_abandon() {
        start();
        stop();
    }

    [[nodiscard]] bool can_start() {
        start();
        return gst_element_get_state(bin_.get(), nullptr, nullptr, 120 * GST_SECOND) == GST_STATE_CHANGE_SUCCESS;
    }

    /// The sum of the whole output.
    std::size_t run() {
        start();
        const message_ptr end = next(GstMessageType(GST_MESSAGE_EOS | GST_MESSAGE_ERROR), 120 * GST_SECOND);
        EXPECT_TRUE(end && end->type == GST_MESSAGE_EOS) << text_of(end);
        stop();
        return digest_;
    }

    /// Waits until a buffer has gone through that came after the call.
    testing::AssertionResult flows() {
        const gint64 deadline = g_get_monotonic_time() + 120 * G_TIME_SPAN_SECOND;
        for (const unsigned goal = inputs_.load(std::memory_order_relaxed) + 2;
             inputs_.load(std::memory_order_relaxed) < goal;) {
            if (const message_ptr error = next(GST_MESSAGE_ERROR, 0))
                return testing::AssertionFailure() << text_of(error);
            if (g_get_monotonic_time() > deadline)
                return testing::AssertionFailure() << "the stream stalled";
            g_usleep(100);
        }
        return testing::AssertionSuccess();
    }

private:
    static std::string text_of(const message_ptr& message) {
        return message && message->type == GST_MESSAGE_ERROR ? error_text(message.get()) : "no end";
    }

    [[nodiscard]] message_ptr next(GstMessageType types, GstClockTime patience) const {
        return message_ptr(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(bin_.get()), patience, types));
    }

    void watch(const char* name, GstPadProbeCallback callback) {
        const gst::object_ptr<GstPad> pad(gst_element_get_static_pad(find(name).get(), "sink"));
        gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, callback, this, nullptr);
    }

    gst::object_ptr<GstElement> bin_;
    std::atomic<unsigned> inputs_ = 0;
    std::atomic<std::size_t> digest_ = 0;
};

/// Those for the CPU, and then those whose driver this machine has.
const std::vector<std::string>& descriptions() {
    static const std::vector<std::string> usable = [] {
        start_gstreamer();
        std::vector<std::string> found = on_the_cpu;
        const bool has_gl = gst_registry_check_feature_version(gst_registry_get(), "kfftglspectrum", 0, 0, 0) &&
                            gst_registry_check_feature_version(gst_registry_get(), "glupload", 0, 0, 0);
        for (const std::string& description : on_drivers) {
            if ((has_gl || !uses_gl(description)) && pipeline(description).can_start())
                found.push_back(description);
            else
                std::cout << "Left out, since it cannot start here: " << description << "\n";
        }
        return found;
    }();
    return usable;
}

std::string text_of_property(GstElement* element, const GParamSpec* spec) {
    GValue value = G_VALUE_INIT;
    g_object_get_property(G_OBJECT(element), spec->name, &value);
    const gst::text_ptr text(G_VALUE_HOLDS_STRING(&value) ? g_value_dup_string(&value) : gst_value_serialize(&value));
    g_value_unset(&value);
    return text ? text.get() : "";
}

/// Every choice of a property, or one other value.
std::vector<std::string> trials_of(GParamSpec* spec, const std::string& present) {
    if (G_IS_PARAM_SPEC_BOOLEAN(spec))
        return {"false", "true"};
    if (G_IS_PARAM_SPEC_STRING(spec))
        return {"text"};
    if (present.starts_with('-'))
        return {"-50"};
    if (G_IS_PARAM_SPEC_DOUBLE(spec))
        return {G_PARAM_SPEC_DOUBLE(spec)->maximum > 1 && present == "0" ? "1000" : "0.5"};
    if (!G_IS_PARAM_SPEC_ENUM(spec))
        return {present == "0" ? "1000" : std::to_string(3 * std::stoull(present))};
    std::vector<std::string> nicks;
    for (const GEnumValue* choice = G_PARAM_SPEC_ENUM(spec)->enum_class->values; choice->value_nick; ++choice)
        nicks.emplace_back(choice->value_nick);
    return nicks;
}

/// Values that are an error on their own, for this pipeline or on some machines.
bool is_refused(const std::string& description, const std::string& name, const std::string& value) {
    const bool is_video = description.starts_with("videotestsrc");
    if (name == "backend")
        return value != "auto" && value != "software";
    // These need two channels.
    if (name == "iq" || name == "center-freq" || value == "transfer")
        return true;
    if (name == "unit")
        return description.ends_with("meter name=tested") && (value == "phase" || value == "complex");
    if (name == "detrend")
        return description.ends_with("kfftvideometer name=tested") && value == "none";
    return is_video && (name == "preset" || name == "reassign" || value == "bars" || value == "overview");
}

TEST(Threads, EveryPropertyChangesWhilePlaying) {
    for (const std::string& description : descriptions()) {
        pipeline playing(description);
        const auto tested = playing.find("tested");
        const auto size = playing.find("size");
        guint count = 0;
        const std::unique_ptr<GParamSpec*, gst::released_by<g_free>> list(
            g_object_class_list_properties(G_OBJECT_GET_CLASS(tested.get()), &count));
        const std::span specs(list.get(), count);
        // Presets go first, since a property that was ever set overrides them.
        std::stable_partition(specs.begin(), specs.end(), [](auto* spec) { return g_str_equal(spec->name, "preset"); });

        playing.start();
        unsigned changes = 0;
        for (GParamSpec* spec : specs) {
            const std::string initial = text_of_property(tested.get(), spec);
            if (spec->owner_type == GST_TYPE_OBJECT || !(spec->flags & G_PARAM_WRITABLE))
                continue;
            std::vector<std::string> values = trials_of(spec, initial);
            values.push_back(initial);
            for (const std::string& value : values) {
                if (is_refused(description, spec->name, value))
                    continue;
                gst_util_set_object_arg(G_OBJECT(tested.get()), spec->name, value.c_str());
                if (++changes % 3 == 0 && size)
                    gst_util_set_object_arg(G_OBJECT(size.get()), "caps",
                                            ("video/x-raw,height=90,width=" + std::to_string(100 + changes)).c_str());
                ASSERT_TRUE(playing.flows()) << spec->name << "=" << value << " in " << description;
            }
        }
        EXPECT_GE(changes, 5U) << description;
    }
}

TEST(Threads, TwoThreadsHandAFilterSamplesWhileItPlaysAndRestarts) {
    const samples values = noise(2000);
    const gst::bytes_ptr bytes(g_bytes_new(values.data(), values.size() * sizeof(float)));
    for (const auto& [element, signal] : {std::pair{"kfftconvolve", "set-response"}, {"kfftdenoise", "set-noise"}}) {
        pipeline playing(sound + element + " name=tested");
        const auto tested = playing.find("tested");
        const auto hand_over = [&, name = signal] {
            for (int round = 0; round < 30; ++round) {
                gboolean is_taken = FALSE;
                g_signal_emit_by_name(tested.get(), name, bytes.get(), 1U, 16000U, &is_taken);
                EXPECT_TRUE(is_taken);
                g_usleep(2000);
            }
        };
        const std::jthread first(hand_over);
        const std::jthread second(hand_over);
        for (int round = 0; round < 4; ++round) {
            playing.start();
            for (int turn = 0; turn < 3; ++turn)
                EXPECT_TRUE(playing.flows()) << element;
            playing.stop();
        }
    }
}

TEST(Threads, SixteenPipelinesStartAndStopTogether) {
    // On EGL, the end of one pipeline's display takes the others with it. The GL tests share one among sixteen.
    std::vector<std::string> mixed = descriptions();
    std::erase_if(mixed, uses_gl);
    std::vector<std::vector<std::size_t>> digests(16);
    {
        std::vector<std::jthread> threads;
        for (std::size_t i = 0; i < digests.size(); ++i)
            threads.emplace_back([i, &digests, &mixed] {
                pipeline each(mixed[i % mixed.size()], 8);
                for (int round = 0; round < 3; ++round) {
                    digests[i].push_back(each.run());
                    each.start_and_abandon();
                }
            });
    }
    for (std::size_t i = 0; i < digests.size(); ++i) {
        const std::string& description = mixed[i % mixed.size()];
        const std::size_t alone = pipeline(description, 8).run();
        EXPECT_NE(alone, 0U);
        EXPECT_EQ(digests[i], std::vector(3, alone)) << description;
    }
}

struct resources {
    static long entries_of(const char* folder) {
        return std::distance(std::filesystem::directory_iterator(folder), {});
    }

    long threads = entries_of("/proc/self/task");
    long descriptors = entries_of("/proc/self/fd");
    long heap_bytes = long(mallinfo2().uordblks + mallinfo2().hblkhd);
};

TEST(Threads, ThousandStartsGiveOneOutputAndKeepNothing) {
    const char* fewer = g_getenv("KFFT_TEST_STARTS");
    const int starts = fewer != nullptr ? std::stoi(fewer) : 1000;
    for (const std::string& description : descriptions()) {
        // A driver starts too slowly for the full count, and its caches follow rules of their own.
        const bool has_driver = std::count(on_drivers.begin(), on_drivers.end(), description) != 0;
        pipeline restarted(description, 2);
        std::set<std::size_t> digests;
        for (int i = 0; i < 5; ++i)
            digests.insert(restarted.run());
        const resources before;
        for (int i = 0; i < (has_driver ? starts / 50 + 1 : starts); ++i) {
            if (i % 4 == 0)
                restarted.start_and_abandon();
            else
                digests.insert(restarted.run());
        }
        const resources after;
        EXPECT_EQ(digests.size(), 1U) << description;
        // GLib keeps a few idle threads, and each has caches. The smallest block lost at each start would be 32 kB.
        EXPECT_LE(after.threads, before.threads + 10) << description;
        EXPECT_EQ(after.descriptors, before.descriptors) << description;
        EXPECT_LT(after.heap_bytes, before.heap_bytes + (has_driver ? 1000000 : 30000)) << description;
    }
}

TEST(Threads, ElementIsFreedOnceAPoolThreadLetsGoOfThePipeline) {
    for (const std::string& description : on_the_cpu) {
        bool freed = false;
        {
            pipeline abandoned(description, 2);
            const auto tested = abandoned.find("tested");
            g_object_weak_ref(
                G_OBJECT(tested.get()), [](gpointer flag, GObject*) { *static_cast<bool*>(flag) = true; }, &freed);
            // A bin finishes a change of state in this way, and is kept alive until then.
            gst_element_call_async(
                GST_ELEMENT_PARENT(tested.get()), [](GstElement*, gpointer) { g_usleep(100000); }, nullptr, nullptr);
            abandoned.run();
        }
        EXPECT_TRUE(freed) << description;
    }
}

TEST(Threads, FlushEndsTheWorkOnABufferThatGivesNoOutputForYears) {
    for (const auto& [element, container] :
         std::vector<std::pair<std::string, std::string>>{{"kfftspectrum view=overview hop-size=1", "video/x-raw"},
                                                          {"kfftmeter interval=31536000000000000", "audio/x-raw"},
                                                          {"kfftdenoise", "audio/x-raw"}}) {
        harness busy(element, audio_caps(), container);
        gst_harness_set_drop_buffers(busy.get(), TRUE);
        gst::buffer_ptr silence(gst_buffer_new());
        GST_BUFFER_FLAG_SET(silence.get(), GST_BUFFER_FLAG_GAP);
        silence->duration = 100000000 * GST_SECOND;
        std::jthread streaming([&] { EXPECT_EQ(busy.push(std::move(silence)), GST_FLOW_FLUSHING); });
        g_usleep(100000);
        busy.send(gst_event_new_flush_start());
    }
}

TEST(Threads, FlushEndsAPaddedEndThatWouldTakeHours) {
    for (const auto& [element, container] : std::vector<std::pair<std::string, std::string>>{
             {"kfftspectrum view=overview", "video/x-raw,width=8,height=8"},
             {"kfftspectrum view=overview reassign=true", "video/x-raw,width=8,height=8"},
             {"kfftspectrum bands=1 frames-per-buffer=1000000", numbers},
             {"kfftmeter interval=31536000000000000", "audio/x-raw"}}) {
        harness busy(element + " fft-size=1048576 hop-size=1", audio_caps(), container);
        ASSERT_EQ(busy.push(noise(500000)), GST_FLOW_OK) << element;
        {
            std::jthread streaming([&] { busy.send(gst_event_new_eos()); });
            g_usleep(100000);
            busy.send(gst_event_new_flush_start());
        }
        busy.send(gst_event_new_flush_stop(TRUE));
        busy.send_segment(0);
        EXPECT_EQ(busy.push(noise(10)), GST_FLOW_OK) << element;
        EXPECT_EQ(busy.error(), "") << element;
    }
}

TEST(Threads, PropertiesThatAreSetTogetherTakeEffectTogether) {
    for (const std::string& description : {on_the_cpu[0], on_the_cpu[1], on_the_cpu[2]}) {
        pipeline playing(description);
        const auto tested = playing.find("tested");
        g_object_set(tested.get(), "window-size", 2048, nullptr);
        playing.start();
        g_object_freeze_notify(G_OBJECT(tested.get()));
        g_object_set(tested.get(), "fft-size", 64, nullptr);
        EXPECT_TRUE(playing.flows()) << description;
        g_object_set(tested.get(), "window-size", 64, nullptr);
        g_object_thaw_notify(G_OBJECT(tested.get()));
        for (int i = 0; i < 50; ++i) {
            g_object_set(tested.get(), "window-size", 128, "fft-size", 128, nullptr);
            g_object_set(tested.get(), "fft-size", 64, "window-size", 64, nullptr);
        }
        EXPECT_TRUE(playing.flows()) << description;
    }
}

}  // namespace
}  // namespace kfft::test
