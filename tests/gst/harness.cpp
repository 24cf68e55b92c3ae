#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numbers>
#include <random>
#include <stdexcept>

namespace kfft::test {

void start_gstreamer() {
    [[maybe_unused]] static const int once = [] {
        gst_init(nullptr, nullptr);
        return std::atexit([] {
            g_log_set_always_fatal(GLogLevelFlags(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING));
            gst_deinit();
        });
    }();
}

std::string audio_caps(int rate, int channels, const std::string& format, const std::string& layout) {
    return "audio/x-raw,format=" + format + ",layout=" + layout + ",rate=" + std::to_string(rate) +
           ",channels=" + std::to_string(channels);
}

std::string video_caps(const std::string& format, int width, int height, const std::string& rate) {
    return "video/x-raw,format=" + format + ",width=" + std::to_string(width) + ",height=" + std::to_string(height) +
           ",framerate=" + rate;
}

samples sine(std::size_t length, double cycles_per_sample, double amplitude) {
    samples sound(length);
    for (std::size_t i = 0; i < length; ++i)
        sound[i] = float(amplitude * std::sin(2 * std::numbers::pi * cycles_per_sample * double(i)));
    return sound;
}

samples noise(std::size_t length, unsigned seed) {
    std::minstd_rand random(seed);
    samples sound(length);
    for (float& sample : sound)
        sample = float(random() % 65536) / 65536 - 0.5F;
    return sound;
}

std::size_t peak_of(std::span<const float> values) {
    return std::max_element(values.begin(), values.end()) - values.begin();
}

gst::buffer_ptr buffer_of(const void* data, std::size_t size, GstClockTime time) {
    gst::buffer_ptr buffer(size != 0 ? gst_buffer_new_memdup(data, size) : gst_buffer_new());
    GST_BUFFER_PTS(buffer.get()) = time;
    return buffer;
}

std::string error_text(GstMessage* error) {
    GError* failure = nullptr;
    gst_message_parse_error(error, &failure, nullptr);
    return std::unique_ptr<GError, gst::released_by<g_error_free>>(failure)->message;
}

samples output::values() const {
    samples result(bytes.size() / sizeof(float));
    std::memcpy(result.data(), bytes.data(), bytes.size());
    return result;
}

harness::harness(const std::string& element, const std::string& input_caps, const std::string& output_caps) {
    start_gstreamer();
    GError* failure = nullptr;
    GstElement* made = gst_parse_launch(element.c_str(), &failure);
    if (failure != nullptr)
        throw std::runtime_error(failure->message);
    const gst::object_ptr<GstElement> owned(GST_ELEMENT(gst_object_ref_sink(made)));
    bus_.reset(gst_bus_new());
    gst_element_set_bus(made, bus_.get());
    harness_ = gst_harness_new_with_element(made, "sink", "src");
    set_output(output_caps);
    if (!input_caps.empty())
        set_input(input_caps);
}

harness::~harness() {
    gst_bus_set_flushing(bus_.get(), TRUE);
    gst_harness_teardown(harness_);
}

void harness::set_input(const std::string& caps) {
    const gst::caps_ptr parsed(gst_caps_from_string(caps.c_str()));
    gst_structure_get(gst_caps_get_structure(parsed.get(), 0), "rate", G_TYPE_INT, &rate_, "channels", G_TYPE_INT,
                      &channels_, nullptr);
    const bool is_first = !gst_pad_has_current_caps(harness_->srcpad);
    send(gst_event_new_caps(parsed.get()));
    if (is_first)
        send_segment(0);
}

void harness::set_output(const std::string& caps) {
    gst_harness_set_sink_caps_str(harness_, caps.c_str());
}

void harness::set(const char* property, const std::string& value) {
    gst_util_set_object_arg(G_OBJECT(harness_->element), property, value.c_str());
}

GstFlowReturn harness::push(gst::buffer_ptr buffer) {
    return gst_harness_push(harness_, buffer.release());
}

GstFlowReturn harness::push(std::span<const float> sound, GstClockTime start, std::size_t piece) {
    GstFlowReturn flow = GST_FLOW_OK;
    for (std::size_t done = 0; done * channels_ < sound.size() && flow == GST_FLOW_OK; done += piece) {
        const auto part = sound.subspan(done * channels_, std::min(piece * channels_, sound.size() - done * channels_));
        const GstClockTime time =
            GST_CLOCK_TIME_IS_VALID(start) ? start + gst_util_uint64_scale_int(done, GST_SECOND, rate_) : start;
        flow = push(buffer_of(part.data(), part.size_bytes(), time));
    }
    return flow;
}

bool harness::send(GstEvent* event) {
    return gst_harness_push_event(harness_, event);
}

void harness::send_segment(GstClockTime start, GstClockTime stop, double rate) {
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.start = segment.time = segment.position = start;
    segment.stop = stop;
    segment.rate = rate;
    send(gst_event_new_segment(&segment));
}

void harness::flush() {
    send(gst_event_new_flush_start());
    send(gst_event_new_flush_stop(TRUE));
}

void harness::restart(const std::string& input_caps) {
    gst_element_set_state(harness_->element, GST_STATE_READY);
    gst_element_set_state(harness_->element, GST_STATE_PLAYING);
    send(gst_event_new_stream_start("again"));
    set_input(input_caps);
}

std::vector<output> harness::pull() {
    std::vector<output> outputs;
    while (const gst::buffer_ptr buffer{gst_harness_try_pull(harness_)}) {
        std::string bytes(gst_buffer_get_size(buffer.get()), '\0');
        gst_buffer_extract(buffer.get(), 0, bytes.data(), bytes.size());
        outputs.push_back({std::move(bytes), buffer->pts, buffer->duration, GST_BUFFER_IS_DISCONT(buffer.get()),
                           GST_BUFFER_FLAG_IS_SET(buffer.get(), GST_BUFFER_FLAG_MARKER)});
    }
    return outputs;
}

std::vector<output> harness::finish() {
    send(gst_event_new_eos());
    return pull();
}

std::string harness::field(const char* name) const {
    const gst::caps_ptr caps(gst_pad_get_current_caps(harness_->sinkpad));
    const GValue* value = caps ? gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), name) : nullptr;
    if (value == nullptr)
        return "";
    return G_VALUE_HOLDS_STRING(value) ? g_value_get_string(value) : gst::text_ptr(gst_value_serialize(value)).get();
}

std::vector<message_ptr> harness::messages(GstMessageType type) {
    std::vector<message_ptr> found;
    while (message_ptr message{gst_bus_pop_filtered(bus_.get(), type)})
        found.push_back(std::move(message));
    return found;
}

std::string harness::error() {
    const auto errors = messages(GST_MESSAGE_ERROR);
    return errors.empty() ? "" : error_text(errors[0].get());
}

std::vector<output> analyse(const std::string& properties, std::span<const float> sound) {
    harness element("kfftspectrum " + properties, audio_caps());
    element.push(sound);
    return element.finish();
}

}  // namespace kfft::test
