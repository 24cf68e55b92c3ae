#include "options/presets.hpp"

namespace kfft::detail {
namespace {

constexpr preset_row table[] = {
    {"none", "No preset", ""},
    {"whisper", "Whisper, 80 bands",
     "input-rate=16000 resampler=ffmpeg channel-mode=downmix fft-size=400 hop-size=160 padding=reflect "
     "drop-last-frame=true normalization=none freq-scale=mel bands=80 mel-norm=area log-kind=log10 log-floor=1e-10 "
     "log-scale=0.25 log-offset=1 peak-clamp=80 frames-per-buffer=3000 tensor-fill=samples",
     bands_first},
    {"whisper-128", "Whisper large-v3, 128 bands", "preset=whisper bands=128", bands_first},
    {"kaldi", "Kaldi's filter bank, 80 bands",
     "input-rate=16000 resampler=torchaudio input-gain=32768 channel-mode=downmix fft-size=512 window-size=400 "
     "hop-size=160 window=povey padding=none detrend=mean pre-emphasis=0.97 normalization=none freq-scale=mel bands=80 "
     "min-freq=20 mel-style=kaldi log-kind=ln log-floor=1.1920928955078125e-07 symmetric-window=true energy-floor=1"},
    {"librosa", "librosa's melspectrogram",
     "channel-mode=downmix hop-size=512 normalization=none freq-scale=mel bands=128 mel-norm=area unit=power",
     bands_first},
    {"torchaudio", "torchaudio's MelSpectrogram",
     "resampler=torchaudio channel-mode=downmix fft-size=400 hop-size=200 padding=reflect normalization=none "
     "freq-scale=mel bands=128 mel-style=htk unit=power",
     bands_first},
    {"nemo", "NeMo's models, such as Parakeet, 80 bands",
     "input-rate=16000 channel-mode=downmix fft-size=512 window-size=400 hop-size=160 symmetric-window=true "
     "drop-last-frame=true pre-emphasis=0.97 pre-emphasis-span=stream normalization=none freq-scale=mel bands=80 "
     "mel-norm=area log-kind=ln log-floor=5.9604644775390625e-08 log-guard=add band-norm=mean-std "
     "frames-per-buffer=131072 tensor-fill=constant",
     whole_clips},
    {"ast", "The Audio Spectrogram Transformer",
     "preset=kaldi input-gain=1 window=hann bands=128 log-scale=0.1094331986 log-offset=0.4670323625 "
     "frames-per-buffer=1024 tensor-fill=constant"},
    {"sherpa", "sherpa-onnx and icefall, 80 bands",
     "preset=kaldi input-gain=1 padding=symmetric framing=kaldi max-freq=7600"},
    {"hifigan", "HiFi-GAN's mel spectrogram",
     "input-rate=22050 channel-mode=downmix fft-size=1024 hop-size=256 padding=reflect framing=hifigan "
     "normalization=none freq-scale=mel bands=80 max-freq=8000 mel-norm=area band-sum=magnitude root-guard=1e-9 "
     "log-kind=ln log-floor=1e-5",
     bands_first},
    // This many frames last 20 minutes at 192 kHz.
    {"mfcc", "librosa's mfcc",
     "preset=librosa framing=librosa unit=db log-floor=1e-10 peak-clamp=80 cepstra=20 cepstral-style=librosa "
     "frames-per-buffer=460000",
     whole_clips | bands_first},
    {"kaldi-mfcc", "Kaldi's MFCC", "preset=kaldi bands=23 cepstra=13 lifter=22"},
    {"welch", "SciPy's welch",
     "view=average channel-mode=separate fft-size=256 overlap=0.5 padding=none detrend=mean normalization=density "
     "unit=power"},
};

}  // namespace

std::span<const preset_row> presets() {
    return table;
}

bool preset_has(const option_set& options, preset_trait trait) {
    return (table[static_cast<std::size_t>(options.number(opt::preset))].traits & trait) != 0;
}

}  // namespace kfft::detail
