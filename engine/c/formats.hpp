// The formats of kfft.h as those of the C++ library.
#pragma once

#include <kfft/kfft.h>
#include <kfft/media.hpp>

#include "c/handle.hpp"

namespace kfft::detail::c {

[[nodiscard]] KFFT_EXPORT audio_format format_of(const kfft_audio_format& format);
/// The block borrows the variable `samples` itself.
[[nodiscard]] KFFT_EXPORT audio_block block_of(const kfft_audio_format& format, const void* const& samples,
                                               std::size_t length);

[[nodiscard]] KFFT_EXPORT video_format format_of(const kfft_video_format& format);
/// The format is one that format_of() has accepted.
[[nodiscard]] KFFT_EXPORT video_frame frame_of(const kfft_video_format& format, const void* pixels,
                                               std::ptrdiff_t stride);

/// The format of a single picture.
struct still_format : kfft_video_format {};

[[nodiscard]] inline video_format format_of(const still_format& stored) {
    video_format format = format_of(static_cast<const kfft_video_format&>(stored));
    format.is_still = true;
    return format;
}

/// A handle around a class that is made from options and a format, and then takes samples or frames in that format.
template <class Worker, class Format>
struct media_handle : handle_of<Worker> {
    template <class Stored, class... Rest>
    media_handle(const kfft_options* options, const Stored& stored, const Rest&... rest)
        : media_handle(options_of(options), stored, rest...) {}
    template <class Stored, class... Rest>
    media_handle(const option_set& options, const Stored& stored, const Rest&... rest)
        : handle_of<Worker>(options, format_of(stored), rest...), format(stored) {}

    /// Pushes all the samples, and calls `collect` whenever the worker may have results.
    template <class Collect>
    void push(const void* samples, std::size_t length, Collect collect) {
        this->throw_if_stopped();
        for (audio_block block = block_of(format, samples, length); block.length != 0;) {
            const std::size_t taken = this->worker.push(block);
            block.offset += taken;
            block.length -= taken;
            collect();
            this->throw_if_stopped();
        }
    }

    template <class Collect>
    void finish(Collect collect) {
        this->worker.finish();
        collect();
        this->throw_if_stopped();
    }

    Format format;
};

}  // namespace kfft::detail::c
