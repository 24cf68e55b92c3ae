#pragma once

#include <kfft/figures.hpp>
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
    video_meter(const option_set& options, const video_format& format, const cuda_context& context = {}) {
        reconfigure(options, format, context);
    }

    /// Takes other options or another format. The frame before is forgotten unless its spectrum can stay as and where
    /// it is. If the options are refused, nothing has changed.
    void reconfigure(const option_set& options, const video_format& format, const cuda_context& context = {});

    /// Measures a frame, which is no longer needed afterwards. Only `smoothing` reads `elapsed`, the seconds since the
    /// frame before. If a device fails, it goes on as video_stream::receive() does.
    void measure(const video_frame& frame, double elapsed = 1.0 / 30, memory_place frame_place = memory_place::host);
    /// Forgets the frame before, as after a seek.
    void reset();

    /// Every figure of the frame that was last measured, valid until the next call that is not const. All are finite.
    [[nodiscard]] std::span<const figure> figures() const;
    /// One of them, such as "shift-x" or "radial". Both throw kfft::error for an unknown name.
    [[nodiscard]] double value(std::string_view name) const { return value_named(figures(), name); }
    [[nodiscard]] std::span<const float> curve(std::string_view name) const { return curve_named(figures(), name); }
    [[nodiscard]] double brightness() const { return value("brightness"); }
    [[nodiscard]] double sharpness() const { return value("sharpness"); }
    [[nodiscard]] double shift_x() const { return value("shift-x"); }
    [[nodiscard]] double shift_y() const { return value("shift-y"); }
    [[nodiscard]] double shift_confidence() const { return value("shift-confidence"); }
    [[nodiscard]] std::span<const float> horizontal() const { return curve("horizontal"); }
    [[nodiscard]] std::span<const float> vertical() const { return curve("vertical"); }
    [[nodiscard]] std::span<const float> radial() const { return curve("radial"); }

    using video_stream::active_backend;
    using video_stream::pinned_memory;
    using video_stream::take_warning;
    using video_stream::uses_cuda_memory;
    using video_stream::warnings;

private:
    [[nodiscard]] detail::video::meter_readout& readings() const;
};

}  // namespace kfft
