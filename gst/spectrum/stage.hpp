#pragma once

#include "gst/common/outlet.hpp"
#include "gst/common/properties.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace kfft::gst {

/// What was negotiated, borrowed for one call.
struct stage_setup {
    const element_settings& settings;
    const GstCaps* input;
    const GstCaps* output;
};

/// Turns one medium into one container and pushes the result. Throws kfft::error and flow_stop; after either, only
/// flush() may follow. Used on the streaming thread.
class stage {
public:
    virtual ~stage() = default;

    /// Takes on another setup of the same medium and container. If it returns false, a new stage is needed.
    [[nodiscard]] virtual bool adapt(const stage_setup&) = 0;

    virtual void process(GstBuffer* input) = 0;
    /// Pushes what is pending at a break in the stream.
    virtual void drain() = 0;
    /// As drain(), at the end of the stream.
    virtual void end() { drain(); }
    /// Forgets the stream, with no output.
    virtual void flush() = 0;

    /// When the next buffer should start if it has no timestamp.
    [[nodiscard]] virtual GstClockTime expected_time() const { return GST_CLOCK_TIME_NONE; }
    virtual void expect_time(GstClockTime) {}

    [[nodiscard]] virtual std::size_t buffer_size() const = 0;
    [[nodiscard]] virtual GstClockTime latency() const { return 0; }
    [[nodiscard]] virtual std::vector<double> frequencies() const { return {}; }
    [[nodiscard]] virtual std::string active_backend() const = 0;
    [[nodiscard]] virtual std::optional<std::string> take_warning() = 0;
};

[[nodiscard]] std::unique_ptr<stage> make_audio_numbers(const stage_setup&, outlet&);
[[nodiscard]] std::unique_ptr<stage> make_audio_pictures(const stage_setup&, outlet&);
[[nodiscard]] std::unique_ptr<stage> make_video_numbers(const stage_setup&, outlet&);
[[nodiscard]] std::unique_ptr<stage> make_video_pictures(const stage_setup&, outlet&);

}  // namespace kfft::gst
