#include "options/facade.hpp"

#include "fft/errors.hpp"
#include "options/presets.hpp"
#include "options/table.hpp"

#include <type_traits>

namespace kfft {
namespace {

template <class Settings, class Visit>
void for_each_field(Settings& settings, Visit visit) {
    visit("fft-size", settings.fft_size);
    visit("window-size", settings.window_size);
    visit("hop-size", settings.hop_size);
    visit("window", settings.window);
    visit("kaiser-beta", settings.kaiser_beta);
    visit("padding", settings.padding);
    visit("channel-mode", settings.channel_mode);
    visit("detrend", settings.detrend);
    visit("normalization", settings.normalization);
    visit("unit", settings.unit);
    visit("freq-scale", settings.freq_scale);
    visit("bands", settings.bands);
    visit("min-freq", settings.min_freq);
    visit("max-freq", settings.max_freq);
    visit("smoothing", settings.smoothing);
    visit("backend", settings.backend);
    visit("device", settings.device);
    visit("n-threads", settings.n_threads);
    visit("frames-per-buffer", settings.frames_per_buffer);
    visit("input-rate", settings.input_rate);
    visit("input-gain", settings.input_gain);
    visit("pre-emphasis", settings.pre_emphasis);
    visit("drop-last-frame", settings.drop_last_frame);
    visit("mel-style", settings.mel_style);
    visit("mel-norm", settings.mel_norm);
    visit("log-kind", settings.log_kind);
    visit("log-floor", settings.log_floor);
    visit("log-scale", settings.log_scale);
    visit("log-offset", settings.log_offset);
    visit("peak-clamp", settings.peak_clamp);
    visit("resampler", settings.resampler);
}

template <class Field>
detail::option_value value_of(const Field& field) {
    if constexpr (std::is_same_v<Field, std::string>)
        return field;
    else if constexpr (std::is_enum_v<Field>)
        return static_cast<long double>(static_cast<int>(field));
    else
        return static_cast<long double>(field);
}

}  // namespace

option_set::option_set(const analysis_settings& settings) : option_set() {
    for_each_field(settings, [this](const char* name, const auto& field) {
        if (const detail::option_row& row = detail::option_named(name); value_of(field) != row.initial)
            detail::option_access::put(*this, row, value_of(field));
    });
}

analysis_settings detail::facade_of(const option_set& options) {
    analysis_settings settings;
    for_each_field(settings, [&]<class Field>(const char* name, Field& field) {
        const option_value& value = option_access::get(options, option_named(name));
        if constexpr (std::is_same_v<Field, std::string>)
            field = std::get<std::string>(value);
        else if constexpr (std::is_enum_v<Field>)
            field = static_cast<Field>(static_cast<int>(std::get<long double>(value)));
        else
            field = static_cast<Field>(std::get<long double>(value));
    });
    return settings;
}

analysis_settings settings_of(preset name) {
    if (name < preset::none || name > preset::torchaudio)
        throw detail::settings_error("there is no preset number " + std::to_string(static_cast<int>(name)));
    return detail::facade_of({{"preset", detail::presets()[static_cast<std::size_t>(name)].name}});
}

}  // namespace kfft
