#pragma once

#include <kfft/option_set.hpp>
#include <kfft/warnings.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace kfft {

/// Turns the half planes of `unit=complex` back into grey frames. `backend=auto` is the CPU. Values that are not finite
/// or far too large count as 0, with a warning. One thread at a time.
class KFFT_EXPORT video_inverse : public warning_source {
public:
    /// Takes the options of the analysis. Throws kfft::error if their window leaves pixels with no weight. Where they
    /// removed the mean, mid grey stands in for it.
    video_inverse(const option_set& options, std::size_t width, std::size_t height);
    video_inverse(video_inverse&&) noexcept;
    video_inverse& operator=(video_inverse&&) noexcept;
    ~video_inverse();

    /// Takes on other options, such as another backend. If it throws, nothing has changed.
    void reconfigure(const option_set& options);

    /// Reads frame_bytes() bytes of floats at any alignment, and writes pixels in the CPU's byte order: integers of 1
    /// or 2 bytes, which are clamped to black and white, or floats of 4 with white at 1, which are not. `stride` counts
    /// bytes, and may be negative. The pixels must not overlap the spectrum.
    void invert(std::span<const std::byte> spectrum, void* pixels, std::ptrdiff_t stride, unsigned pixel_bytes = 1);

    [[nodiscard]] std::size_t frame_bytes() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
