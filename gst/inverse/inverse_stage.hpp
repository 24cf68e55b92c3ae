#pragma once

#include "audio/audio_synthesiser.hpp"
#include "gst/common/outlet.hpp"
#include "gst/inverse/inverse_caps.hpp"
#include "video/frame_synthesiser.hpp"

namespace kfft::gst {

/// Cuts buffers of numbers into frames, and pushes the sound or pictures that they stand for. One thread at a time.
class inverse_stage {
public:
    /// Throws kfft::error for numbers that cannot be inverted.
    [[nodiscard]] static std::unique_ptr<inverse_stage> make(const numbers_origin& origin, outlet& out);
    virtual ~inverse_stage() = default;

    /// A buffer that `is_timed` must hold whole frames. Any other is a piece of a file, and may end anywhere.
    void process(GstBuffer* input, bool is_timed);
    /// Pushes what is left of the run. Throws kfft::error after that, if the input stopped within a frame.
    void drain();
    /// Forgets the run.
    void flush();
    /// Lets buffers that have no timestamp follow on from this time.
    void expect_time(GstClockTime time) { expected_ = time; }
    [[nodiscard]] GstClockTime expected_time() const { return expected_; }

    [[nodiscard]] virtual detail::inverse_transform& transform() = 0;
    [[nodiscard]] virtual std::size_t buffer_size() const = 0;
    [[nodiscard]] virtual GstClockTime latency() const { return 0; }
    [[nodiscard]] virtual std::optional<std::string> take_warning() { return transform().take_warning(); }

protected:
    explicit inverse_stage(outlet& out) : out_(out) {}

    /// Where a run starts if nothing says otherwise.
    [[nodiscard]] GstClockTime default_start() const;

    outlet& out_;
    GstClockTime expected_ = GST_CLOCK_TIME_NONE;

private:
    [[nodiscard]] virtual std::size_t frame_bytes() const = 0;
    /// Comes before the frames of each timed buffer.
    virtual void take_times(const GstBuffer* input, std::size_t frames) = 0;
    virtual void take_frame(const std::byte* frame) = 0;
    virtual void end_buffer() {}
    virtual void end_run() {}
    virtual void forget_run() = 0;

    void take_bytes(std::span<const std::byte> bytes);

    /// The start of a frame that the last buffer cut in two.
    std::vector<std::byte> partial_;
};

}  // namespace kfft::gst
