#include <kfft/settings.hpp>

#include <limits>

namespace kfft {

analysis_settings settings_of(preset name) {
    analysis_settings settings;
    if (name == preset::none)
        return settings;
    settings.channel_mode = channel_mode::downmix;
    settings.normalization = normalization::none;
    settings.freq_scale = freq_scale::mel;
    settings.bands = 128;

    switch (name) {
    case preset::whisper: settings.bands = 80; [[fallthrough]];
    case preset::whisper_128:
        settings.input_rate = 16000;
        settings.fft_size = 400;
        settings.hop_size = 160;
        settings.padding = padding::reflect;
        settings.drop_last_frame = true;
        settings.mel_norm = mel_norm::area;
        settings.log_kind = log_kind::log10;
        settings.log_floor = 1e-10;
        settings.log_scale = 0.25;
        settings.log_offset = 1;
        settings.peak_clamp = 80;
        settings.frames_per_buffer = 3000;
        break;
    case preset::kaldi:
        settings.input_rate = 16000;
        settings.input_gain = 32768;
        settings.fft_size = 512;
        settings.window_size = 400;
        settings.hop_size = 160;
        settings.window = window_shape::povey;
        settings.padding = padding::none;
        settings.detrend = detrend::mean;
        settings.pre_emphasis = 0.97;
        settings.bands = 80;
        settings.min_freq = 20;
        settings.mel_style = mel_style::kaldi;
        settings.log_kind = log_kind::ln;
        settings.log_floor = std::numeric_limits<float>::epsilon();
        break;
    case preset::librosa:
        settings.unit = unit::power;
        settings.hop_size = 512;
        settings.mel_norm = mel_norm::area;
        break;
    case preset::torchaudio:
        settings.unit = unit::power;
        settings.fft_size = 400;
        settings.hop_size = 200;
        settings.padding = padding::reflect;
        settings.mel_style = mel_style::htk;
        break;
    case preset::none: break;
    }
    return settings;
}

}  // namespace kfft
