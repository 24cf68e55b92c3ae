#include "gst/common/property_table.hpp"

#include "gst/common/enums.hpp"
#include "options/limits.hpp"

#include <type_traits>

namespace kfft::gst {
namespace {

namespace limits = detail::limits;
using analysis = analysis_settings;
using picture = render::picture_settings;

template <class Settings, class Value, class Owner>
auto& field(Settings& settings, Value Owner::*member) {
    if constexpr (std::is_same_v<Owner, analysis>)
        return settings.analysis.*member;
    else if constexpr (std::is_same_v<Owner, picture>)
        return settings.picture.*member;
    else
        return settings.*member;
}

/// GObject would drop a size past its range with a line on stderr, and the pipeline would run on with another. This
/// kind of property shows the range but takes any value, for the analysis to refuse by name.
GParamSpec* size_spec(const property_row& row, guint initial, GParamFlags flags) {
    static const GType type = [] {
        constexpr const char* name = "GstKfftSizeParam";
        const auto init_class = [](gpointer spec_class, gpointer) {
            static_cast<GParamSpecClass*>(spec_class)->value_validate = nullptr;
#if GLIB_CHECK_VERSION(2, 74, 0)
            static_cast<GParamSpecClass*>(spec_class)->value_is_valid = nullptr;
#endif
        };
        const GType earlier = g_type_from_name(name);
        return earlier != 0 ? earlier
                            : g_type_register_static_simple(G_TYPE_PARAM_UINT, name, sizeof(GParamSpecClass),
                                                            init_class, sizeof(GParamSpecUInt), nullptr, GTypeFlags{});
    }();
    auto* spec = static_cast<GParamSpecUInt*>(g_param_spec_internal(type, row.name, row.name, row.help, flags));
    spec->minimum = guint(row.low);
    spec->maximum = guint(row.high);
    spec->default_value = initial;
    return &spec->parent_instance;
}

/// Ties a field to the GObject type that suits its C++ type.
template <auto Member>
struct binding {
    using type = std::remove_cvref_t<decltype(field(std::declval<element_settings&>(), Member))>;

    static GParamSpec* make_spec(const property_row& row) {
        constexpr auto flags = GParamFlags(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
        const element_settings defaults;
        const type& initial = field(defaults, Member);
        if constexpr (std::is_enum_v<type>)
            return g_param_spec_enum(row.name, row.name, row.help, enum_type<type>(), int(initial), flags);
        else if constexpr (std::is_same_v<type, std::string>)
            return g_param_spec_string(row.name, row.name, row.help, initial.c_str(), flags);
        else if constexpr (std::is_same_v<type, bool>)
            return g_param_spec_boolean(row.name, row.name, row.help, initial, flags);
        else if constexpr (std::is_same_v<type, double>)
            return g_param_spec_double(row.name, row.name, row.help, row.low, row.high, initial, flags);
        else if (row.high > G_MAXUINT)
            return g_param_spec_uint64(row.name, row.name, row.help, guint64(row.low), guint64(row.high), initial,
                                       flags);
        else if (std::is_same_v<type, std::size_t>)
            return size_spec(row, guint(initial), flags);
        else
            return g_param_spec_uint(row.name, row.name, row.help, guint(row.low), guint(row.high), guint(initial),
                                     flags);
    }

    static void read(const element_settings& settings, GValue* out) {
        const type& value = field(settings, Member);
        if constexpr (std::is_enum_v<type>)
            g_value_set_enum(out, int(value));
        else if constexpr (std::is_same_v<type, std::string>)
            g_value_set_string(out, value.c_str());
        else if constexpr (std::is_same_v<type, bool>)
            g_value_set_boolean(out, value);
        else if constexpr (std::is_same_v<type, double>)
            g_value_set_double(out, value);
        else if (G_VALUE_HOLDS_UINT64(out))
            g_value_set_uint64(out, value);
        else
            g_value_set_uint(out, guint(value));
    }

    static void write(element_settings& settings, const GValue* in) {
        type& value = field(settings, Member);
        if constexpr (std::is_enum_v<type>)
            value = type(g_value_get_enum(in));
        else if constexpr (std::is_same_v<type, std::string>)
            value = g_value_get_string(in) != nullptr ? g_value_get_string(in) : "";
        else if constexpr (std::is_same_v<type, bool>)
            value = g_value_get_boolean(in);
        else if constexpr (std::is_same_v<type, double>)
            value = g_value_get_double(in);
        else
            value = type(G_VALUE_HOLDS_UINT64(in) ? g_value_get_uint64(in) : g_value_get_uint(in));
    }

    static void copy(const element_settings& from, element_settings& to) { field(to, Member) = field(from, Member); }
};

template <auto Member>
constexpr property_row row(const char* name, unsigned groups, const char* help, double low = 0, double high = 0) {
    using bound = binding<Member>;
    return {name, groups, help, low, high, bound::make_spec, bound::read, bound::write, bound::copy};
}

constexpr unsigned audio = audio_properties;
constexpr unsigned any_medium = audio_properties | video_properties;
constexpr unsigned features = feature_properties;
constexpr double day = 86400;

// Each default is the field's own.
constexpr property_row table[] = {
    row<&analysis::fft_size>("fft-size", audio, "Length of the transform in samples; any length", 2, limits::fft_size),
    row<&analysis::window_size>("window-size", audio, "Length of the window in samples; 0 is fft-size", 0,
                                limits::fft_size),
    row<&analysis::hop_size>("hop-size", audio, "Samples from one frame to the next; 0 is a quarter of the window", 0,
                             limits::hop_size),
    row<&analysis::window>("window", any_medium, "Shape of the window"),
    row<&analysis::kaiser_beta>("kaiser-beta", any_medium, "Higher gives the Kaiser window lower sidelobes", 0,
                                limits::kaiser_beta),
    row<&analysis::padding>("padding", features, "What stands in for samples beyond the ends of the stream"),
    row<&analysis::channel_mode>("channel-mode", audio, "How channels are combined"),
    row<&analysis::detrend>("detrend", any_medium, "Whether the mean of each window or frame is removed"),
    row<&analysis::normalization>("normalization", any_medium, "What a level of 0 dB means"),
    row<&analysis::unit>("unit", any_medium, "Unit of the values"),
    row<&analysis::frames_per_buffer>("frames-per-buffer", features, "Audio frames in each buffer of numbers", 1,
                                      limits::frames_per_buffer),
    row<&analysis::freq_scale>("freq-scale", audio, "Spacing of the bands"),
    row<&analysis::bands>("bands", audio, "Count of bands; 0 is every bin if linear, else 128 or what a picture fits",
                          0, limits::bands),
    row<&analysis::min_freq>("min-freq", audio, "Lowest frequency in Hz; 0 is the scale's own", 0, limits::frequency),
    row<&analysis::max_freq>("max-freq", audio, "Highest frequency in Hz; 0 is the scale's own", 0, limits::frequency),
    row<&analysis::smoothing>("smoothing", any_medium, "Time constant in seconds for smoothing power; 0 is none", 0,
                              limits::smoothing),

    row<&element_settings::preset>("preset", features, "Values for the properties that are not set"),
    row<&analysis::input_rate>("input-rate", features, "Sample rate to ask upstream for; 0 is any", 0, G_MAXINT),
    row<&analysis::input_gain>("input-gain", features, "Factor on the samples", 1 / limits::input_gain,
                               limits::input_gain),
    row<&analysis::pre_emphasis>("pre-emphasis", features, "Share of the sample before to take off each sample", 0, 1),
    row<&analysis::drop_last_frame>("drop-last-frame", features, "Leave out the last frame of the stream"),
    row<&analysis::mel_style>("mel-style", audio, "Which mel scale, and the shape of its triangles"),
    row<&analysis::mel_norm>("mel-norm", features, "Size of the mel triangles"),
    row<&analysis::log_kind>("log-kind", features, "The logarithm that unit=db takes for audio numbers"),
    row<&analysis::log_floor>("log-floor", features, "Least power that enters the logarithm", limits::log_floor,
                              1 / limits::log_floor),
    row<&analysis::log_scale>("log-scale", features, "Factor on the logarithm", 1 / limits::log_factor,
                              limits::log_factor),
    row<&analysis::log_offset>("log-offset", features, "Added after log-scale", -limits::log_factor,
                               limits::log_factor),
    row<&analysis::peak_clamp>("peak-clamp", features, "Raise values to this many dB under a buffer's peak; 0 is off",
                               0, limits::log_factor),

    row<&picture::view>("view", view_properties, "What the picture shows"),
    row<&picture::span>("span", view_properties, "Seconds across a spectrogram", 0.001, day),
    row<&picture::min_db>("min-db", colour_properties, "Level at the bottom of the scale", -1000, 1000),
    row<&picture::max_db>("max-db", colour_properties, "Level at the top of the scale", -1000, 1000),
    row<&picture::colormap>("colormap", colour_properties, "Colours for the levels"),
    row<&picture::legend>("legend", view_properties, "Draw axes, colour bar and title; false fills all with data"),
    row<&picture::title>("title", view_properties, "Plain text above the picture"),
    row<&picture::reassign>("reassign", view_properties, "Sharpen tones and clicks in a spectrogram or overview"),
    row<&picture::peak_hold>("peak-hold", view_properties, "Seconds for which bars and lines mark a peak; 0 is none", 0,
                             day),
    row<&picture::fall_time>("fall-time", view_properties, "Seconds for a bar or line to fall through the whole scale",
                             0, day),

    row<&element_settings::interval>("interval", meter_properties, "Nanoseconds of audio in each message", 1,
                                     365 * day * GST_SECOND),
    row<&element_settings::post_messages>("post-messages", meter_properties, "Whether to analyse and post at all"),

    row<&analysis::backend>("backend", backend_properties, "Where the transforms run"),
    row<&analysis::device>("device", backend_properties, "Part of the name of the OpenCL or CUDA device to use"),
    row<&analysis::n_threads>("n-threads", backend_properties,
                              "Threads for video frames and very long transforms; 0 is all cores", 0, limits::threads),
};

}  // namespace

std::span<const property_row> property_table() {
    return table;
}

}  // namespace kfft::gst
