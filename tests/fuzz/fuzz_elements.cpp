// libFuzzer targets, chosen by KFFT_FUZZ_TARGET: `parser`, or an element's name after "kfft". .ci/fuzz runs them.
#include "gst/inverse/inverse_caps.hpp"

#include <kfft/error.hpp>

#include <gst/check/gstharness.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <vector>

extern "C" {
GST_PLUGIN_STATIC_DECLARE(kfft);
}

namespace {

using namespace kfft::gst;

/// Hands out the fuzzer's bytes as choices, and zeros once they are used up.
class choices {
public:
    explicit choices(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    [[nodiscard]] bool empty() const { return bytes_.empty(); }
    unsigned below(std::size_t count) {
        const unsigned byte = empty() ? 0 : bytes_.front();
        bytes_ = bytes_.subspan(empty() ? 0 : 1);
        return byte % count;
    }
    template <class T>
    T among(std::initializer_list<T> options) {
        return options.begin()[below(options.size())];
    }

private:
    std::span<const std::uint8_t> bytes_;
};

void require(bool promise, const char* text) {
    if (!promise)
        g_error("broken promise: %s", text);
}

/// Sizes are small or past a limit. Those between are valid, and would only be slow.
std::string any_value(choices& in) {
    const std::string small = std::to_string(in.below(70));
    return in.among<std::string>(
        {small, small, small + "/7", "(bitmask)" + small, small + ".5",
         in.among({"-1", "2147483647", "-2147483648", "(gint64)4294967297", "(double)nan", "1e300", "-1/2", "0/1",
                   "1/2147483647", "(bitmask)0xffffffffffffffff", "<1,2>", "\"%s%n\"", "true"}),
         in.among({"audio",  "video",   "complex",   "db",          "hann",
                   "kaiser", "povey",   "flattop",   "rectangular", "none",
                   "zeros",  "reflect", "mean",      "auto",        "density",
                   "mel",    "S24LE",   "U8",        "F64BE",       "non-interleaved",
                   "GRAY8",  "RGB",     "P010_10LE", "YUY2",        "alternate",
                   "bt709"})});
}

/// Valid caps with some fields changed or taken out.
caps_ptr edited(choices& in, const char* valid) {
    caps_ptr caps(gst_caps_from_string(valid));
    GstStructure* fields = gst_caps_get_structure(caps.get(), 0);
    for (unsigned edits = in.below(4); edits > 0 && gst_structure_n_fields(fields) > 0; --edits) {
        const std::string name = gst_structure_nth_field_name(fields, in.below(gst_structure_n_fields(fields)));
        const caps_ptr edit(gst_caps_from_string(("a/b," + name + "=" + any_value(in)).c_str()));
        if (!edit || in.below(8) == 7)
            gst_structure_remove_field(fields, name.c_str());
        else
            gst_caps_set_value(caps.get(), name.c_str(),
                               gst_structure_get_value(gst_caps_get_structure(edit.get(), 0), name.c_str()));
    }
    if (int size = 0; gst_structure_get_int(fields, "fft-size", &size) && in.below(8) != 7)
        gst_structure_set(fields, "bins", G_TYPE_INT, size / 2 + 1, nullptr);
    return caps;
}

caps_ptr numbers_caps(choices& in) {
    return edited(in, in.among({"application/x-kfft-spectrum,version=1,media=audio,unit=complex,window=kaiser,"
                                "normalization=amplitude,kaiser-beta=5,detrend=none,frames=1,channels=1,bins=8,"
                                "rate=8000,fft-size=14,window-size=12,hop-size=3,padding=zeros,freq-scale=linear,"
                                "input-gain=1,pre-emphasis=0,channel-mask=(bitmask)0",
                                "application/x-kfft-spectrum,version=1,media=video,unit=complex,window=hamming,"
                                "normalization=none,kaiser-beta=5,detrend=none,width=6,height=2,depth=8,"
                                "framerate=30/1,pixel-aspect-ratio=1/1"}));
}

caps_ptr media_caps(choices& in, bool only_video) {
    const char* video = "video/x-raw,format=I420,width=6,height=5,framerate=30/1,pixel-aspect-ratio=1/1,"
                        "interlace-mode=progressive,colorimetry=bt601";
    if (only_video)
        return edited(in, video);
    return edited(in, in.among({"audio/x-raw,format=F32LE,layout=interleaved,rate=8000,channels=1",
                                "audio/x-raw,format=S16LE,layout=interleaved,rate=16000,channels=2,"
                                "channel-mask=(bitmask)3",
                                video}));
}

void fuzz_parser(choices& in) {
    try {
        const numbers_origin origin = origin_of(numbers_caps(in).get());
        require(gst_caps_is_fixed(origin.output.get()) &&
                    gst_caps_is_subset(origin.output.get(), inverse_source_caps().get()),
                "numbers that are accepted give fixed caps within the template");
    } catch (const kfft::error& failure) {
        require(std::string_view(failure.what()).find("the caps") != std::string_view::npos,
                "an error names its cause");
    }
}

void set_any_property(choices& in, GstElement* element) {
    guint count = 0;
    const std::unique_ptr<GParamSpec*, released_by<g_free>> specs(
        g_object_class_list_properties(G_OBJECT_GET_CLASS(element), &count));
    GParamSpec* spec = specs.get()[in.below(count)];
    const std::string_view name = spec->name;
    if (!(spec->flags & GST_PARAM_MUTABLE_PLAYING) || name == "backend" || name == "n-threads")
        return;

    GValue value = G_VALUE_INIT;
    g_value_init(&value, spec->value_type);
    const unsigned small = in.below(256);
    const bool is_large = in.below(4) == 3 && name != "fft-size" && name != "bands" && name != "frames-per-buffer";
    if (G_VALUE_HOLDS_ENUM(&value))
        g_value_set_enum(&value, int(small % G_PARAM_SPEC_ENUM(spec)->enum_class->n_values));
    else if (G_VALUE_HOLDS_BOOLEAN(&value))
        g_value_set_boolean(&value, gboolean(small % 2));
    else if (G_VALUE_HOLDS_STRING(&value))
        g_value_set_string(&value, in.among<const char*>({nullptr, "", "<b>%s&", "\xff\xfe\n"}));
    else if (G_VALUE_HOLDS_DOUBLE(&value))
        g_value_set_double(&value, is_large ? 1e300 : in.among({1.0, -1.0, 1e-3, 1e-30, 50.0}) * small);
    else if (G_VALUE_HOLDS_UINT64(&value))
        g_value_set_uint64(&value, is_large ? G_MAXUINT64 : small * GST_MSECOND);
    else
        g_value_set_uint(&value, is_large ? G_MAXUINT : small);
    g_param_value_validate(spec, &value);
    g_object_set_property(G_OBJECT(element), spec->name, &value);
    g_value_unset(&value);
}

GstBuffer* any_buffer(choices& in) {
    std::vector<std::uint32_t> words(in.among({16, 1, 48}) * std::size_t{in.below(9)});
    std::generate_n(words.begin(), std::min<std::size_t>(words.size(), in.below(20)), [&] {
        return in.among({0x3F000000U, 0xBF800000U, 0x7FC00000U, 0x7F800000U, 0x7F7FFFFFU, 1U, 0x58000000U});
    });
    const gsize size = words.size() * 4 - (!words.empty() && in.below(8) == 7);
    GstBuffer* buffer = gst_buffer_new_allocate(nullptr, size, nullptr);
    if (size != 0)
        gst_buffer_fill(buffer, 0, words.data(), size);
    const auto any_time = [&] {
        return in.among<GstClockTime>(
            {GST_CLOCK_TIME_NONE, GstClockTime(in.below(256) * GST_MSECOND), GST_SECOND * 86400 * 365});
    };
    GST_BUFFER_PTS(buffer) = any_time();
    GST_BUFFER_DURATION(buffer) = any_time();
    GST_BUFFER_FLAG_SET(buffer,
                        in.among<guint>({0, 0, GST_BUFFER_FLAG_DISCONT, GST_BUFFER_FLAG_MARKER, GST_BUFFER_FLAG_GAP}));
    // An empty gap stands for silence of its duration, and a year of that would only be slow.
    if (GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP))
        GST_BUFFER_DURATION(buffer) %= 100 * GST_MSECOND;
    return buffer;
}

void hand_over_samples(choices& in, GstElement* element, const char* signal) {
    const std::vector<float> samples(in.among({1, 7, 90}) * std::size_t{in.below(20)},
                                     in.among({0.1F, 0.0F, 1e15F, NAN}));
    const bytes_ptr bytes(g_bytes_new(samples.data(), samples.size() * sizeof(float)));
    const guint channels = in.among({1, 2, 4, 0, 65});
    gboolean is_taken = FALSE;
    g_signal_emit_by_name(element, signal, bytes.get(), channels, in.among({8000U, 11025U, 0U, G_MAXUINT}), &is_taken);
}

void require_finite_sound(GstHarness* harness) {
    const caps_ptr caps(gst_pad_get_current_caps(harness->sinkpad));
    const bool is_sound = caps && gst_structure_has_name(gst_caps_get_structure(caps.get(), 0), "audio/x-raw");
    while (const buffer_ptr buffer{gst_harness_try_pull(harness)}) {
        std::vector<float> samples(is_sound ? gst_buffer_get_size(buffer.get()) / sizeof(float) : 0);
        if (!samples.empty())
            gst_buffer_extract(buffer.get(), 0, samples.data(), samples.size() * sizeof(float));
        require(std::all_of(samples.begin(), samples.end(), [](float sample) { return std::isfinite(sample); }),
                "the samples are finite");
    }
}

void require_finite_figures(GstBus* bus) {
    using message_ptr = std::unique_ptr<GstMessage, mini_object_release>;
    while (const message_ptr message{gst_bus_pop_filtered(bus, GST_MESSAGE_ELEMENT)})
        for (const char* name : {"brightness", "sharpness", "shift-x", "shift-y", "shift-confidence"}) {
            double figure = NAN;
            gst_structure_get_double(gst_message_get_structure(message.get()), name, &figure);
            require(std::isfinite(figure), "the video meter's figures are finite");
        }
}

void fuzz_element(choices& in, const std::string& target) {
    const bool is_inverse = target == "inverse";
    const bool is_filter = target == "convolve" || target == "denoise";
    GstHarness* harness = gst_harness_new(("kfft" + target).c_str());
    gst_harness_set_drop_buffers(harness, !is_inverse && !is_filter);
    if (!is_filter)
        gst_util_set_object_arg(G_OBJECT(harness->element), "backend", "software");
    const object_ptr<GstBus> bus(target == "videometer" ? gst_bus_new() : nullptr);
    if (bus)
        gst_element_set_bus(harness->element, bus.get());
    else if (!is_inverse && !is_filter)
        g_object_set(harness->element, "fft-size", 32, nullptr);
    if (target == "spectrum")
        gst_harness_set_sink_caps_str(
            harness, in.among({"application/x-kfft-spectrum", "other/tensors", "video/x-raw,width=1,height=1",
                               "video/x-raw,format=I420,width=33,height=17", "video/x-raw,width=16385,height=2"}));
    const auto send_caps = [&] {
        gst_harness_push_event(
            harness, gst_event_new_caps((is_inverse ? numbers_caps(in) : media_caps(in, bus != nullptr)).get()));
    };
    const auto send_segment = [&] {
        GstSegment segment;
        gst_segment_init(&segment, in.among({GST_FORMAT_TIME, GST_FORMAT_BYTES}));
        segment.start = in.below(4) * GST_MSECOND;
        segment.stop = in.among<guint64>({GST_CLOCK_TIME_NONE, 50 * GST_MSECOND});
        segment.rate = in.among({1.0, 2.0, GST_CLOCK_TIME_IS_VALID(segment.stop) ? -1.0 : 0.5});
        gst_harness_push_event(harness, gst_event_new_segment(&segment));
    };

    for (unsigned count = in.below(8); count > 0; --count)
        set_any_property(in, harness->element);
    send_caps();
    send_segment();
    for (int step = 0; step < 24 && !in.empty(); ++step) {
        switch (in.below(9)) {
        case 3:
            if (is_filter)
                hand_over_samples(in, harness->element, target == "convolve" ? "set-response" : "set-noise");
            [[fallthrough]];
        case 0:
        case 1:
        case 2:
            gst_harness_push(harness, any_buffer(in));
            if (is_inverse || is_filter)
                require_finite_sound(harness);
            if (bus)
                require_finite_figures(bus.get());
            break;
        case 4: set_any_property(in, harness->element); break;
        case 5: send_caps(); break;
        case 6: gst_harness_push_event(harness, gst_event_new_gap(in.below(256) * GST_MSECOND, GST_MSECOND)); break;
        case 7:
            gst_harness_push_event(harness, gst_event_new_flush_start());
            gst_harness_push_event(harness, gst_event_new_flush_stop(TRUE));
            [[fallthrough]];
        default: send_segment();
        }
    }
    gst_harness_push_event(harness, gst_event_new_eos());
    gst_element_set_bus(harness->element, nullptr);
    gst_harness_teardown(harness);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    gst_init(nullptr, nullptr);
    GST_PLUGIN_STATIC_REGISTER(kfft);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string target = g_getenv("KFFT_FUZZ_TARGET") ? g_getenv("KFFT_FUZZ_TARGET") : "parser";
    choices in({data, size});
    if (target == "parser")
        fuzz_parser(in);
    else
        fuzz_element(in, target);
    return 0;
}
