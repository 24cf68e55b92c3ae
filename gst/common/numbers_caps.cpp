#include "gst/common/numbers_caps.hpp"

#include "audio/band_map.hpp"
#include "gst/common/audio_format.hpp"
#include "gst/common/video_format.hpp"
#include "options/parts.hpp"
#include "options/resolve.hpp"

#include <bit>
#include <numeric>

namespace kfft::gst {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are written as the machine stores them");

template <class Value>
void set(const caps_ptr& caps, const char* name, Value value) {
    if constexpr (std::is_enum_v<Value>)
        gst_caps_set_simple(caps.get(), name, G_TYPE_STRING, detail::choice_name(name, int(value)), nullptr);
    else if constexpr (std::is_pointer_v<Value>)
        gst_caps_set_simple(caps.get(), name, G_TYPE_STRING, value, nullptr);
    else if constexpr (std::is_integral_v<Value>)
        gst_caps_set_simple(caps.get(), name, G_TYPE_INT, int(value), nullptr);
    else
        gst_caps_set_simple(caps.get(), name, G_TYPE_DOUBLE, value, nullptr);
}

template <class Value>
void set_unless_default(const caps_ptr& caps, const char* name, const analysis_settings& settings,
                        Value analysis_settings::*field) {
    if (settings.*field != analysis_settings{}.*field)
        set(caps, name, settings.*field);
}

void set_fraction(const caps_ptr& caps, const char* name, int numerator, int denominator) {
    gst_caps_set_simple(caps.get(), name, GST_TYPE_FRACTION, numerator, denominator, nullptr);
}

caps_ptr shared_fields(const char* media, const analysis_settings& resolved) {
    caps_ptr caps = any_numbers_caps();
    set(caps, "media", media);
    set(caps, "unit", resolved.unit);
    set(caps, "normalization", resolved.normalization);
    set(caps, "window", resolved.window);
    set(caps, "kaiser-beta", resolved.kaiser_beta);
    set(caps, "detrend", resolved.detrend);
    return caps;
}

/// An audio input and the shape of what it becomes.
struct audio_shape {
    audio_shape(const GstCaps* input, const analysis_settings& settings)
        : format(format_of(audio_info_of(input))), resolved(detail::resolve(settings, format)),
          channels(detail::output_channels(resolved, format)),
          bins(resolved.bands != 0 ? resolved.bands : detail::band_map(resolved, format.rate, 1).size()) {}

    audio_format format;
    analysis_settings resolved;
    std::size_t channels;
    std::size_t bins;
};

caps_ptr audio_numbers_caps(const GstCaps* input, const analysis_settings& settings) {
    const audio_shape shape(input, settings);
    const analysis_settings& resolved = shape.resolved;
    caps_ptr caps = shared_fields("audio", resolved);
    set(caps, "frames", resolved.frames_per_buffer);
    set(caps, "channels", shape.channels);
    set(caps, "bins", shape.bins);
    set(caps, "rate", shape.format.rate);
    set(caps, "fft-size", resolved.fft_size);
    set(caps, "window-size", resolved.window_size);
    set(caps, "hop-size", resolved.hop_size);
    set(caps, "padding", resolved.padding);
    set(caps, "freq-scale", resolved.freq_scale);
    set(caps, "bands", resolved.bands);
    set(caps, "min-freq", resolved.min_freq);
    set(caps, "max-freq", resolved.max_freq);
    set_unless_default(caps, "input-gain", resolved, &analysis_settings::input_gain);
    set_unless_default(caps, "pre-emphasis", resolved, &analysis_settings::pre_emphasis);
    set_unless_default(caps, "mel-style", resolved, &analysis_settings::mel_style);
    set_unless_default(caps, "mel-norm", resolved, &analysis_settings::mel_norm);
    set_unless_default(caps, "log-kind", resolved, &analysis_settings::log_kind);
    set_unless_default(caps, "log-scale", resolved, &analysis_settings::log_scale);
    set_unless_default(caps, "log-offset", resolved, &analysis_settings::log_offset);
    const GValue* mask = gst_structure_get_value(gst_caps_get_structure(input, 0), "channel-mask");
    if (mask != nullptr && shape.channels == shape.format.channels)
        gst_caps_set_value(caps.get(), "channel-mask", mask);
    return caps;
}

caps_ptr video_numbers_caps(const GstCaps* input, const analysis_settings& settings) {
    const GstVideoInfo info = video_info_of(input);
    caps_ptr caps = shared_fields("video", detail::resolve(settings, format_of(info)));
    set(caps, "width", info.width);
    set(caps, "height", info.height);
    set(caps, "depth", info.finfo->depth[0]);
    set_fraction(caps, "framerate", info.fps_n, info.fps_d);
    set_fraction(caps, "pixel-aspect-ratio", info.par_n, info.par_d);
    return caps;
}

/// NNStreamer lists the innermost dimension first, and four of them suit all its versions.
caps_ptr tensor_caps(std::vector<std::size_t> sizes, unit kind, std::uint64_t per_second, std::uint64_t divisor) {
    if (kind == unit::complex)
        sizes.insert(sizes.begin(), 2);
    sizes.resize(4, 1);
    std::string dimensions;
    for (const std::size_t size : sizes)
        dimensions.append(dimensions.empty() ? "" : ":").append(std::to_string(size));
    caps_ptr caps = any_tensors_caps();
    set(caps, "dimensions", dimensions.c_str());
    const std::uint64_t common = std::gcd(per_second, divisor);
    if (divisor / common <= G_MAXINT)
        set_fraction(caps, "framerate", int(per_second / common), int(divisor / common));
    else
        set_fraction(caps, "framerate", 0, 1);
    return caps;
}

}  // namespace

caps_ptr any_numbers_caps() {
    return caps_ptr(gst_caps_new_simple(numbers_media_type, "version", G_TYPE_INT, 1, nullptr));
}

caps_ptr any_tensors_caps() {
    return caps_ptr(gst_caps_new_simple(tensors_media_type, "format", G_TYPE_STRING, "static", "num_tensors",
                                        G_TYPE_INT, 1, "types", G_TYPE_STRING, "float32", nullptr));
}

caps_ptr numbers_caps_for(const GstCaps* input, const analysis_settings& settings) {
    return has_media_type(input, "audio/x-raw") ? audio_numbers_caps(input, settings)
                                                : video_numbers_caps(input, settings);
}

caps_ptr tensors_caps_for(const GstCaps* input, const analysis_settings& settings) {
    if (has_media_type(input, "audio/x-raw")) {
        const audio_shape shape(input, settings);
        return tensor_caps({shape.bins, shape.channels, settings.frames_per_buffer}, settings.unit, shape.format.rate,
                           std::uint64_t{shape.resolved.hop_size} * settings.frames_per_buffer);
    }
    const GstVideoInfo info = video_info_of(input);
    const std::size_t columns = settings.unit == unit::complex ? info.width / 2 + 1 : info.width;
    return tensor_caps({columns, std::size_t(info.height)}, settings.unit, info.fps_n, info.fps_d);
}

}  // namespace kfft::gst
