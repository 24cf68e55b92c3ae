#include "gst/common/numbers_caps.hpp"

#include "gst/common/audio_format.hpp"
#include "gst/common/video_format.hpp"

#include <kfft/option_info.hpp>
#include <kfft/video_stream.hpp>

#include <bit>
#include <numeric>

namespace kfft::gst {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are written as the machine stores them");

template <class Value>
void set(const caps_ptr& caps, const char* name, Value value) {
    if constexpr (std::is_pointer_v<Value>)
        gst_caps_set_simple(caps.get(), name, G_TYPE_STRING, value, nullptr);
    else if constexpr (std::is_integral_v<Value>)
        gst_caps_set_simple(caps.get(), name, G_TYPE_INT, int(value), nullptr);
    else
        gst_caps_set_simple(caps.get(), name, G_TYPE_DOUBLE, value, nullptr);
}

/// Each field is named after its option.
void set_options(const caps_ptr& caps, const option_set& options, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        const option_info option(key);
        const char* name = option.name();
        const option_type type = option.type();
        if (type == option_type::count)
            set(caps, name, int(options.number(name)));
        else if (type == option_type::number)
            set(caps, name, options.number(name));
        else if (type == option_type::flag)
            gst_caps_set_simple(caps.get(), name, G_TYPE_BOOLEAN, gboolean(options.number(name) != 0), nullptr);
        else
            set(caps, name, options.text(name).c_str());
    }
}

void set_fraction(const caps_ptr& caps, const char* name, int numerator, int denominator) {
    gst_caps_set_simple(caps.get(), name, GST_TYPE_FRACTION, numerator, denominator, nullptr);
}

caps_ptr shared_fields(const char* media, const option_set& resolved) {
    caps_ptr caps = any_numbers_caps();
    set(caps, "media", media);
    set_options(caps, resolved, {opt::unit, opt::normalization, opt::window, opt::kaiser_beta, opt::detrend});
    return caps;
}

caps_ptr audio_numbers_caps(const GstCaps* input, const option_set& options) {
    const audio_format format = format_of(audio_info_of(input));
    const audio_layout layout(options, format);
    const option_set& resolved = layout.options();
    caps_ptr caps = shared_fields("audio", resolved);
    set(caps, "frames", resolved[opt::frames_per_buffer]);
    set(caps, "channels", layout.channels());
    set(caps, "bins", layout.frequencies().size());
    set(caps, "rate", int(layout.rate()));
    set_options(caps, resolved,
                {opt::fft_size, opt::window_size, opt::hop_size, opt::padding, opt::freq_scale, opt::bands,
                 opt::min_freq, opt::max_freq});
    const option_set plain;
    for (const option_info& option : option_info::all(job_set::audio_numbers))
        if (option.is_in_caps() && resolved.text(option.name()) != plain.text(option.name()))
            set_options(caps, resolved, {option.name()});
    const GValue* mask = gst_structure_get_value(gst_caps_get_structure(input, 0), "channel-mask");
    if (mask != nullptr && layout.channels() == format.channels)
        gst_caps_set_value(caps.get(), "channel-mask", mask);
    return caps;
}

caps_ptr video_numbers_caps(const GstCaps* input, option_set options) {
    const GstVideoInfo info = video_info_of(input);
    options.set(opt::detrend, video_numbers::resolve(options, format_of(info))[opt::detrend]);
    caps_ptr caps = shared_fields("video", options);
    set(caps, "width", info.width);
    set(caps, "height", info.height);
    set(caps, "depth", info.finfo->depth[0]);
    set_fraction(caps, "framerate", info.fps_n, info.fps_d);
    set_fraction(caps, "pixel-aspect-ratio", info.par_n, info.par_d);
    return caps;
}

tensor_sizes with_parts(tensor_sizes sizes, const option_set& options) {
    if (options[opt::unit] == unit::complex)
        sizes.insert(sizes.begin(), 2);
    return sizes;
}

caps_ptr tensor_caps(const tensor_sizes& sizes, std::uint64_t per_second, std::uint64_t divisor) {
    caps_ptr caps = any_tensors_caps();
    set(caps, "dimensions", dimensions_text(sizes).c_str());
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

caps_ptr numbers_caps_for(const GstCaps* input, const option_set& options) {
    return has_media_type(input, "audio/x-raw") ? audio_numbers_caps(input, options)
                                                : video_numbers_caps(input, options);
}

tensor_sizes tensor_sizes_of(const audio_layout& layout) {
    const auto frames = layout.options()[opt::frames_per_buffer];
    return with_parts({layout.frequencies().size(), layout.channels(), frames}, layout.options());
}

tensor_sizes tensor_sizes_of(const GstVideoInfo& info, const option_set& options) {
    const std::size_t columns = options[opt::unit] == unit::complex ? info.width / 2 + 1 : info.width;
    return with_parts({columns, std::size_t(info.height)}, options);
}

caps_ptr tensors_caps_for(const GstCaps* input, const option_set& options) {
    if (has_media_type(input, "audio/x-raw")) {
        const audio_layout layout(options, format_of(audio_info_of(input)));
        const auto frames = options[opt::frames_per_buffer];
        // A mean comes once.
        const int rate = options[opt::view] == view_kind::average ? 0 : int(layout.rate());
        return tensor_caps(tensor_sizes_of(layout), rate, layout.centre_of(frames) - layout.centre_of(0));
    }
    const GstVideoInfo info = video_info_of(input);
    return tensor_caps(tensor_sizes_of(info, options), info.fps_n, info.fps_d);
}

}  // namespace kfft::gst
