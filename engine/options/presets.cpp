#include "options/presets.hpp"

namespace kfft::detail {
namespace {

constexpr preset_row table[] = {
    {"none", "No preset", ""},
    {"whisper", "Whisper, 80 bands",
     "input-rate=16000 channel-mode=downmix fft-size=400 hop-size=160 padding=reflect drop-last-frame=true "
     "normalization=none freq-scale=mel bands=80 mel-norm=area log-kind=log10 log-floor=1e-10 log-scale=0.25 "
     "log-offset=1 peak-clamp=80 frames-per-buffer=3000"},
    {"whisper-128", "Whisper large-v3, 128 bands", "preset=whisper bands=128"},
    {"kaldi", "Kaldi's filter bank, 80 bands",
     "input-rate=16000 input-gain=32768 channel-mode=downmix fft-size=512 window-size=400 hop-size=160 window=povey "
     "padding=none detrend=mean pre-emphasis=0.97 normalization=none freq-scale=mel bands=80 min-freq=20 "
     "mel-style=kaldi log-kind=ln log-floor=1.1920928955078125e-07"},
    {"librosa", "librosa's melspectrogram",
     "channel-mode=downmix hop-size=512 normalization=none freq-scale=mel bands=128 mel-norm=area unit=power"},
    {"torchaudio", "torchaudio's MelSpectrogram",
     "channel-mode=downmix fft-size=400 hop-size=200 padding=reflect normalization=none freq-scale=mel bands=128 "
     "mel-style=htk unit=power"},
};

}  // namespace

std::span<const preset_row> presets() {
    return table;
}

}  // namespace kfft::detail
