#pragma once

#include "gst/common/outlet.hpp"
#include "gst/common/properties.hpp"

#include <kfft/warnings.hpp>

#include <memory>
#include <string>
#include <vector>

namespace kfft::gst {

/// What was negotiated, borrowed for one call.
struct stage_setup {
    const option_set& options;
    const GstCaps* input;
    const GstCaps* output;
};

/// An element's work on one medium: it takes buffers, and pushes or posts what it makes of them. It knows nothing of
/// events, which stream_driver turns into these calls on the streaming thread.
///
/// A call throws kfft::error for a fault, and returns early once the outlet is closed. After either, the driver calls
/// flush().
class stage {
public:
    virtual ~stage() = default;

    /// Takes on another setup of the same medium and container. If it returns false, a new stage is needed. If it
    /// throws settings_error, the stage must be as it was, and is not flushed.
    [[nodiscard]] virtual bool adapt(const stage_setup&) = 0;

    virtual void process(GstBuffer* input) = 0;
    /// Waits for the results that are under way and pushes them, so that no event overtakes them. The stream goes on
    /// unbroken. It comes before every serialized event and query, and before adapt().
    virtual void catch_up() {}
    /// Pushes what is pending at a break in the stream.
    virtual void drain() = 0;
    /// As drain(), at the end of the stream.
    virtual void end() { drain(); }
    /// The same at the end of a segment, which another may follow in a loop.
    virtual void end_segment() { end(); }
    /// Forgets the stream, with no output.
    virtual void flush() = 0;

    /// When the next buffer should start if it has no timestamp.
    [[nodiscard]] virtual GstClockTime expected_time() const { return GST_CLOCK_TIME_NONE; }
    virtual void expect_time(GstClockTime) {}

    /// Add to the answer for upstream, and to what the outlet has decided for downstream.
    virtual void propose_allocation(GstQuery*) {}
    virtual void decide_allocation(GstQuery*) {}

    /// The bytes of an output buffer, if the stage makes any.
    [[nodiscard]] virtual std::size_t buffer_size() const { return 0; }
    /// Whether a buffer can lie at the very stop of the segment, where a sink would drop it.
    [[nodiscard]] virtual bool reaches_segment_stop() const { return false; }
    [[nodiscard]] virtual GstClockTime latency() const { return 0; }
    /// For how long it still has sound to give. So much of a gap comes to it as a buffer of silence.
    [[nodiscard]] virtual GstClockTime ringing() const { return 0; }
    [[nodiscard]] virtual std::vector<double> frequencies() const { return {}; }
    [[nodiscard]] virtual std::string active_backend() const = 0;
    /// Whether a buffer has changed the backend or the latency since the last call.
    [[nodiscard]] virtual bool take_move() { return false; }

    /// The list of the engine's object, which the driver posts.
    warning_list warnings;
};

using stage_maker = std::unique_ptr<stage> (*)(const stage_setup&, outlet&);

}  // namespace kfft::gst
