#include "video/settings.hpp"

#include "fft/backends.hpp"
#include "fft/vector_math.hpp"
#include "options/limits.hpp"

#include <kfft/error.hpp>

#include <bit>
#include <cmath>

namespace kfft::detail::video {

weighting weighting::of(const option_set& options) {
    return {window_part::of(options), options[opt::normalization], options[opt::detrend] != detrend::none};
}

settings settings::of(const option_set& options) {
    return {video::weighting::of(options), options[opt::unit], options[opt::smoothing], backend_part::of(options),
            options[opt::frames_in_flight]};
}

void check_format(const video_format& format) {
    require_size(format.width, format.height, "frame");
    if (format.word_bytes != 1 && format.word_bytes != 2 && format.word_bytes != 4)
        throw settings_error("word_bytes is " + std::to_string(format.word_bytes) + ", but must be 1, 2 or 4");
    if (format.has_floats && (format.word_bytes != 4 || format.big_endian != (std::endian::native == std::endian::big)))
        throw settings_error("floats are words of 4 bytes in the CPU's byte order; set word_bytes and big_endian so");
    if (format.component_count != 1 && format.component_count != 3)
        throw settings_error("component_count is " + std::to_string(format.component_count) + ", but must be 1 or 3");
    if (!std::isfinite(format.black))
        throw settings_error(named("black", format.black) + " must be a finite number");
    for (unsigned i = 0; i < format.component_count; ++i) {
        const luma_component& part = format.components[i];
        const std::string name = "component " + std::to_string(i);
        if (part.step < format.word_bytes || part.shift >= 8 * format.word_bytes)
            throw settings_error(name + " needs a step of a word or more, and a shift within one");
        if (format.has_floats && part.step % 4 != 0)
            throw settings_error(name + " needs a step that is a whole number of floats");
        if (!std::isfinite(part.weight))
            throw settings_error(named("weight", part.weight) + " of " + name + " must be a finite number");
    }
}

void check_floats(const video_frame& frame, const video_format& format) {
    // With more, a spectrum's power could overflow a float.
    constexpr float highest_share = 1e6F;
    for (std::size_t y = 0; format.has_floats && y < format.height; ++y)
        for (unsigned i = 0; i < format.component_count; ++i) {
            const luma_component& part = format.components[i];
            const auto [first, stride] = frame.components[i];
            const float peak = peak_of(static_cast<const std::byte*>(first) + static_cast<std::ptrdiff_t>(y) * stride,
                                       part.step, format.width);
            if (!(peak * std::abs(part.weight) <= highest_share))
                throw data_error("row " + std::to_string(y) +
                                 " of the frame has a value that is NaN, infinite or "
                                 "beyond a million times white; scale the frame, or replace that value");
        }
}

double memory_of(const settings& wanted, const video_format& format) {
    // Per pixel of the frame: the rows' half plane, the whole transform's for phase, and power. A device also holds the
    // result and the stored pixels of each frame in flight, and its memory may be the host's.
    const bool on_device = row_of(wanted.backend.kind).is_device;
    const bool has_power = wanted.smoothing > 0 || (wanted.unit != unit::phase && wanted.unit != unit::complex);
    const double in_flight = on_device ? wanted.frames_in_flight * (4.0 + format.components[0].step) : 0;
    const double pixel_bytes = 4 + (wanted.unit == unit::phase ? 4 : 0) + (has_power ? 2 : 0) + in_flight;
    return static_cast<double>(format.width * format.height) * pixel_bytes;
}

void check_memory(const settings& wanted, const video_format& format, double further_bytes,
                  const std::string& further_cause) {
    const bool on_device = row_of(wanted.backend.kind).is_device;
    const bool has_several = on_device && wanted.frames_in_flight > 1;
    require_memory(memory_of(wanted, format) + further_bytes,
                   further_cause + size_text("frame", format.width, format.height) +
                       (wanted.smoothing > 0 ? " with smoothing" : "") + (on_device ? " on a device backend" : "") +
                       (has_several ? " with " + named("frames-in-flight", wanted.frames_in_flight) : ""));
}

}  // namespace kfft::detail::video
