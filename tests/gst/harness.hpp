#pragma once

#include "gst/common/handles.hpp"

#include <gst/check/gstharness.h>

#include <span>
#include <string>
#include <vector>

namespace kfft::test {

inline const std::string numbers = "application/x-kfft-spectrum";
using samples = std::vector<float>;
using message_ptr = std::unique_ptr<GstMessage, gst::mini_object_release>;

/// Any thread, any number of times. With GST_TRACERS=leaks, a leak fails the program at its end.
void start_gstreamer();

[[nodiscard]] std::string audio_caps(int rate = 48000, int channels = 1, const std::string& format = "F32LE",
                                     const std::string& layout = "interleaved");
[[nodiscard]] std::string video_caps(const std::string& format, int width, int height,
                                     const std::string& rate = "30/1");
[[nodiscard]] samples sine(std::size_t length, double cycles_per_sample, double amplitude = 1);
[[nodiscard]] samples noise(std::size_t length, unsigned seed = 1);
[[nodiscard]] std::size_t peak_of(std::span<const float> values);
[[nodiscard]] gst::buffer_ptr buffer_of(const void* data, std::size_t size, GstClockTime time = 0);
[[nodiscard]] std::string error_text(GstMessage* error);

/// A copy of a buffer that came out.
struct output {
    std::string bytes;
    GstClockTime time;
    GstClockTime duration;
    bool discont;
    bool marker;

    [[nodiscard]] samples values() const;
    friend bool operator==(const output&, const output&) = default;
};

/// An element, given as on a command line, between a test source and a test sink, with a bus.
class harness {
public:
    /// Empty input caps are left to be sent later.
    harness(const std::string& element, const std::string& input_caps, const std::string& output_caps = numbers);
    ~harness();
    harness(const harness&) = delete;
    harness& operator=(const harness&) = delete;

    GstFlowReturn push(gst::buffer_ptr buffer);
    /// Float samples in buffers of `piece` samples per channel, stamped from `start` on.
    GstFlowReturn push(std::span<const float> sound, GstClockTime start = 0, std::size_t piece = 1 << 30);
    bool send(GstEvent* event);
    void send_segment(GstClockTime start, GstClockTime stop = GST_CLOCK_TIME_NONE, double rate = 1);
    void flush();
    /// Stops the element and starts it again, up to the segment.
    void restart(const std::string& input_caps);
    void set(const char* property, const std::string& value);
    void set_input(const std::string& caps);
    void set_output(const std::string& caps);

    /// What has come out since the last call.
    [[nodiscard]] std::vector<output> pull();
    /// Ends the stream, and pulls.
    [[nodiscard]] std::vector<output> finish();
    /// A field of the output caps, as text.
    [[nodiscard]] std::string field(const char* name) const;
    [[nodiscard]] std::vector<message_ptr> messages(GstMessageType type);
    /// The text of the first error on the bus, or nothing.
    [[nodiscard]] std::string error();
    [[nodiscard]] GstHarness* get() const { return harness_; }

private:
    GstHarness* harness_;
    gst::object_ptr<GstBus> bus_;
    int rate_ = 1;
    int channels_ = 1;
};

/// The whole output of kfftspectrum, with these properties, for mono sound at 48 kHz.
[[nodiscard]] std::vector<output> analyse(const std::string& properties, std::span<const float> sound);

}  // namespace kfft::test
