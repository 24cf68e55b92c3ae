#include "gst/common/enums.hpp"

#include "common/windows.hpp"
#include "fft/backends.hpp"
#include "render/chart/views.hpp"

namespace kfft::gst {
namespace {

template <class Enum>
struct choice {
    Enum kind;
    const char* name;
    const char* help;
};

/// The rows have the fields of a choice, and a type that no other enumeration's have.
template <class Rows>
GType registered(const char* name, const Rows& rows) {
    static const GType type = [&] {
        // Both plugins hold a copy of this code, and the first to load registers for both.
        if (const GType earlier = g_type_from_name(name))
            return earlier;
        auto* values = g_new0(GEnumValue, std::size(rows) + 1);
        for (std::size_t i = 0; i < std::size(rows); ++i)
            values[i] = {static_cast<int>(rows[i].kind), rows[i].help, rows[i].name};
        const GType made = g_enum_register_static(name, values);
        g_type_class_ref(made);
        return made;
    }();
    return type;
}

}  // namespace

template <>
GType enum_type<window_shape>() {
    return registered("GstKfftWindow", detail::windows());
}

template <>
GType enum_type<padding>() {
    static constexpr choice<padding> choices[] = {
        {padding::zeros, "zeros", "Silence beyond the ends"},
        {padding::reflect, "reflect", "The mirror image beyond the ends"},
        {padding::none, "none", "Whole windows only"},
    };
    return registered("GstKfftPadding", choices);
}

template <>
GType enum_type<channel_mode>() {
    static constexpr choice<channel_mode> choices[] = {
        {channel_mode::average, "average", "The mean power of the channels"},
        {channel_mode::separate, "separate", "A spectrum per channel"},
        {channel_mode::downmix, "downmix", "The spectrum of the mean of the samples"},
    };
    return registered("GstKfftChannelMode", choices);
}

template <>
GType enum_type<detrend>() {
    static constexpr choice<detrend> choices[] = {
        {detrend::automatic, "auto", "Mean for video, none for audio"},
        {detrend::none, "none", "Leave the mean"},
        {detrend::mean, "mean", "Remove the mean"},
    };
    return registered("GstKfftDetrend", choices);
}

template <>
GType enum_type<normalization>() {
    static constexpr choice<normalization> choices[] = {
        {normalization::amplitude, "amplitude", "A full-scale sine reads 0 dB"},
        {normalization::density, "density", "Power per hertz"},
        {normalization::none, "none", "The plain transform"},
    };
    return registered("GstKfftNormalization", choices);
}

template <>
GType enum_type<unit>() {
    static constexpr choice<unit> choices[] = {
        {unit::db, "db", "Decibels"},
        {unit::magnitude, "magnitude", "Magnitude"},
        {unit::power, "power", "Power"},
        {unit::phase, "phase", "Phase in radians"},
        {unit::complex, "complex", "Real and imaginary parts"},
    };
    return registered("GstKfftUnit", choices);
}

template <>
GType enum_type<freq_scale>() {
    static constexpr choice<freq_scale> choices[] = {
        {freq_scale::linear, "linear", "Linear"},
        {freq_scale::log, "log", "Logarithmic"},
        {freq_scale::mel, "mel", "Mel"},
        {freq_scale::note, "note", "One band per semitone"},
    };
    return registered("GstKfftFreqScale", choices);
}

template <>
GType enum_type<mel_style>() {
    static constexpr choice<mel_style> choices[] = {
        {mel_style::slaney, "slaney", "Slaney's scale"},
        {mel_style::htk, "htk", "HTK's scale, triangles straight in hertz"},
        {mel_style::kaldi, "kaldi", "HTK's scale, triangles straight in mels"},
    };
    return registered("GstKfftMelStyle", choices);
}

template <>
GType enum_type<mel_norm>() {
    static constexpr choice<mel_norm> choices[] = {
        {mel_norm::none, "none", "Triangles of height 1"},
        {mel_norm::area, "area", "Triangles of area 1"},
    };
    return registered("GstKfftMelNorm", choices);
}

template <>
GType enum_type<log_kind>() {
    static constexpr choice<log_kind> choices[] = {
        {log_kind::db, "db", "10 log10 of power"},
        {log_kind::log10, "log10", "log10 of power"},
        {log_kind::ln, "ln", "The natural logarithm of power"},
    };
    return registered("GstKfftLogKind", choices);
}

template <>
GType enum_type<preset>() {
    static constexpr choice<preset> choices[] = {
        {preset::none, "none", "No preset"},
        {preset::whisper, "whisper", "Whisper, 80 bands"},
        {preset::whisper_128, "whisper-128", "Whisper large-v3, 128 bands"},
        {preset::kaldi, "kaldi", "Kaldi's filter bank, 80 bands"},
        {preset::librosa, "librosa", "librosa's melspectrogram"},
        {preset::torchaudio, "torchaudio", "torchaudio's MelSpectrogram"},
    };
    return registered("GstKfftPreset", choices);
}

template <>
GType enum_type<backend_kind>() {
    return registered("GstKfftBackend", detail::backends());
}

template <>
GType enum_type<render::view_kind>() {
    return registered("GstKfftView", render::views);
}

template <>
GType enum_type<render::colormap>() {
    static constexpr choice<render::colormap> choices[] = {
        {render::colormap::inferno, "inferno", "Inferno"}, {render::colormap::magma, "magma", "Magma"},
        {render::colormap::viridis, "viridis", "Viridis"}, {render::colormap::cividis, "cividis", "Cividis"},
        {render::colormap::turbo, "turbo", "Turbo"},       {render::colormap::gray, "gray", "Grey, linear in dB"},
    };
    return registered("GstKfftColormap", choices);
}

}  // namespace kfft::gst
