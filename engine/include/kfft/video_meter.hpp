#pragma once

#include <kfft/video_stream.hpp>

#include <span>

namespace kfft {

namespace detail::video {
class meter_readout;
}

/// A few figures on each video frame and on its motion: the messages of kfftvideometer. Every call throws kfft::error
/// for what it cannot do. One thread at a time.
class KFFT_EXPORT video_meter : private video_stream {
public:
    video_meter(const option_set& options, const video_format& format, const cuda_context& context = {});

    /// Takes other options or another format. The frame before is forgotten unless its spectrum can stay as and where
    /// it is. If the options are refused, nothing has changed.
    void reconfigure(const option_set& options, const video_format& format, const cuda_context& context = {});

    /// Measures a frame, which is no longer needed afterwards. Only `smoothing` reads `elapsed`, the seconds since the
    /// frame before. If a device fails, it goes on as video_stream::receive() does.
    void measure(const video_frame& frame, double elapsed = 1.0 / 30, memory_place frame_place = memory_place::host);
    /// Forgets the frame before, as after a seek.
    void reset();

    // These describe the frame that was last measured. All are finite.
    /// The plain mean of luma, where black is 0 and white is 1.
    [[nodiscard]] double brightness() const;
    /// The share of the power that lies at or above 1/8 cycle per pixel, in dB; -200 for a flat frame.
    [[nodiscard]] double sharpness() const;
    /// The pixels that the content has moved right and down since the frame before. Both are 0 where the confidence is
    /// under 0.25.
    [[nodiscard]] double shift_x() const;
    [[nodiscard]] double shift_y() const;
    /// From 0 to 1. It is low across a cut, and 0 for a first frame and next to a flat one.
    [[nodiscard]] double shift_confidence() const;
    /// The curves of `view=line` in `unit`, valid until the next call that is not const. Value i lies at i / n cycles
    /// per pixel, where n is the frame's width, its height, and the smaller of the two. Each has n / 2 + 1 values.
    [[nodiscard]] std::span<const float> horizontal() const;
    [[nodiscard]] std::span<const float> vertical() const;
    [[nodiscard]] std::span<const float> radial() const;

    using video_stream::active_backend;
    using video_stream::pinned_memory;
    using video_stream::take_warning;
    using video_stream::uses_cuda_memory;

private:
    [[nodiscard]] const detail::video::meter_readout& readings() const;
    [[nodiscard]] detail::video::meter_readout& readings();
};

}  // namespace kfft
