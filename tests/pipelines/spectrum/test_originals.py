"""The presets and recipes against the real packages, at lengths on and beside every edge."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from originals import Originals
from pipelines import NUMBERS, bytes_of, push_audio

PAGE = Path(__file__).parents[3] / "docs/features.md"
THIRTY_SECONDS = 480000


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    try:
        tools = Originals()
    except ModuleNotFoundError as lack:
        pytest.skip(str(lack))
    folder = tmp_path_factory.mktemp("originals")

    def run(tool, sound, rate=16000, **arguments):
        sound.tofile(folder / "samples")
        tools.run(tool, folder / "samples", sound.size // len(sound), rate, folder / "result.npy", **arguments)
        return np.load(folder / "result.npy")

    yield run
    tools.close()


def sound_of(length, channels=1):
    """Noise with an offset, whose loudness swings, so that ends and frames cannot stand in for each other."""
    noise = np.random.default_rng(length).uniform(-0.4, 0.5, (length, channels))
    return (noise * (0.55 + 0.45 * np.cos(np.arange(length) / 97))[:, None]).astype(np.float32)


def expect(expected, sound, properties, within, rate=16000, container=NUMBERS):
    values = np.frombuffer(bytes_of(push_audio(sound, rate, properties, container)), "<f4")
    assert values.size == expected.size
    assert np.abs(values - expected.ravel()).max(initial=0) <= within


def recipe(name):
    return re.search(rf"^\| {name} \| `([^`]+)`", PAGE.read_text(encoding="utf-8"), re.MULTILINE)[1]


@pytest.mark.parametrize("length", [8, 399, 400, 16000, 16001, 479799, 479999, THIRTY_SECONDS])
def test_a_whisper_tensor_is_the_extractors(original, length):
    sound = sound_of(length)
    expect(original("whisper", sound), sound, "preset=whisper", 5e-4, container="other/tensors")


def test_one_sample_more_than_thirty_seconds_gets_a_second_whisper_tensor(original):
    sound = sound_of(THIRTY_SECONDS + 1)
    sound[-1] = 0.9
    # The extractor clamps a minute at once, so the two clamps are compared apart.
    whole = original("whisper", sound, max_length=2 * THIRTY_SECONDS)
    tensors = np.frombuffer(bytes_of(push_audio(sound, 16000, "preset=whisper", "other/tensors")), "<f4")
    assert np.abs(np.maximum(tensors, whole.max() - 2) - whole.ravel()).max() < 5e-4
    assert whole[3000].min() > whole.min()


@pytest.mark.parametrize("length", [400, 559, 560, 561, 164080, 164239, 164240, THIRTY_SECONDS, THIRTY_SECONDS + 1])
def test_ast_tensors_run_on_as_one_long_one(original, length):
    sound = sound_of(length)
    frames = -(-((length - 400) // 160 + 1) // 1024) * 1024
    expect(original("ast", sound, max_length=frames), sound, "preset=ast", 2e-3, container="other/tensors")


@pytest.mark.parametrize("length", [159, 799, 800, 801, 16000, 16001, THIRTY_SECONDS, THIRTY_SECONDS + 1])
def test_nemo(original, length):
    sound = sound_of(length)
    expect(original("nemo", sound), sound, "preset=nemo", 2e-3)


def test_nemo_under_a_window(original):
    # Two frames normalize to ±0.707, however close they are, which magnifies rounding.
    sound = sound_of(399)
    expect(original("nemo", sound), sound, "preset=nemo", 2e-2)


@pytest.mark.parametrize("length", [400, 559, 560, 16000, 16001, 16079, 16080, THIRTY_SECONDS, THIRTY_SECONDS + 1])
def test_kaldis_family(original, length):
    sound = sound_of(length)
    expect(original("fbank", sound, num_mel_bins=80), sound, "preset=kaldi", 2e-3)
    expect(original("fbank", sound, gain=1, num_mel_bins=80, snip_edges=False, high_freq=-400), sound,
           "preset=sherpa", 2e-3)
    expect(original("kaldi-mfcc", sound), sound, "preset=kaldi-mfcc", 2e-3)


@pytest.mark.parametrize("length", [385, 511, 512, 513, 1023, 1024, 661500, 661501])
def test_hifigan(original, length):
    sound = sound_of(length)
    expect(original("hifigan", sound, 22050), sound, "preset=hifigan", 5e-3, 22050)


@pytest.mark.parametrize("rate, length", [(16000, 8), (16000, 2047), (11025, 5120), (44100, 5121),
                                          (16000, THIRTY_SECONDS), (16000, THIRTY_SECONDS + 1)])
def test_mfcc(original, rate, length):
    sound = sound_of(length)
    sound[length // 2:] *= 1e-5
    expect(original("mfcc", sound, rate), sound, "preset=mfcc", 5e-3, rate)
    expect(original("mfcc", sound, rate, n_mfcc=13, lifter=4), sound, "preset=mfcc cepstra=13 lifter=4", 5e-3, rate)


@pytest.mark.parametrize("length", [2048, 2559, 2560, 2561])
@pytest.mark.parametrize("window", [400, 1001])
def test_librosa_without_centring(original, length, window):
    sound = sound_of(length)
    expected = original("melspectrogram", sound, center=False, win_length=window)
    expect(expected, sound, f"preset=librosa framing=librosa padding=none window-size={window}", 1e-5 * expected.max())


def test_torchaudio_takes_an_odd_rate_as_the_even_one_below(original):
    sound = sound_of(5000)
    expected = original("torchaudio", sound, 11025)
    expect(expected, sound, "preset=torchaudio", 1e-4 * expected.max(), 11024)


def test_the_recipe_for_vocos(original):
    sound = sound_of(24000)
    mel = original("torchaudio", sound, 24000, n_fft=1024, hop_length=256, n_mels=100, power=1)
    expect(np.log(np.maximum(mel, 1e-7)), sound, recipe("Vocos"), 1e-3, 24000)


def test_the_recipe_for_panns(original):
    sound = sound_of(32000)
    mel = original("melspectrogram", sound, 32000, n_fft=1024, hop_length=320, n_mels=64, fmin=50, fmax=14000,
                   pad_mode="reflect")
    expect(10 * np.log10(np.maximum(mel, 1e-10)), sound, recipe("PANNs"), 1e-3, 32000)


def kaldi_case(seed):
    """Arguments of torchaudio's fbank, and the options that stand for them."""
    dice = random.Random(seed)
    rate, window, hop = dice.choice([8000, 16000, 22050, 44100]), dice.randint(8, 500), dice.randint(1, 600)
    flags = "htk_compat raw_energy remove_dc_offset round_to_power_of_two snip_edges subtract_mean use_energy " \
            "use_log_fbank use_power"
    given = {name: dice.random() < 0.5 for name in flags.split()}
    if not given["round_to_power_of_two"]:
        window += window % 2
    length = max(window, hop) + hop * dice.randint(0, 12) + dice.choice([0, 1, hop // 2, hop - hop // 2, hop - 1])
    given |= {
        "blackman_coeff": dice.choice([0.42, dice.uniform(0.1, 5)]), "channel": dice.randint(-1, 1),
        "energy_floor": dice.choice([0, 1, 10 ** dice.uniform(6, 11)]), "frame_length": (window + 0.5) * 1000 / rate,
        "frame_shift": (hop + 0.5) * 1000 / rate, "high_freq": dice.choice([0, -400, dice.uniform(2000, 4000)]),
        "low_freq": dice.choice([0, 20, dice.uniform(0, 1500)]), "min_duration": dice.uniform(0, length / rate),
        "num_mel_bins": dice.randint(4, 80), "preemphasis_coefficient": dice.choice([0, 0.97, dice.random()]),
        "window_type": dice.choice(["povey", "hamming", "hanning", "rectangular", "blackman"])}
    linear_unit = "power" if given["use_power"] else "magnitude"
    options = {
        "preset": "kaldi", "input-rate": rate, "input-channel": max(given["channel"], 0) + 1, "window-size": window,
        "fft-size": 1 << (window - 1).bit_length() if given["round_to_power_of_two"] else window, "hop-size": hop,
        "window": given["window_type"].replace("hanning", "hann"), "blackman-coefficient": given["blackman_coeff"],
        "framing": "kaldi", "padding": "none" if given["snip_edges"] else "symmetric",
        "detrend": "mean" if given["remove_dc_offset"] else "none", "pre-emphasis": given["preemphasis_coefficient"],
        "bands": given["num_mel_bins"], "min-freq": given["low_freq"],
        "max-freq": given["high_freq"] + (rate / 2 if given["high_freq"] <= 0 else 0),
        "band-sum": linear_unit, "unit": "db" if given["use_log_fbank"] else linear_unit,
        "energy": ("raw" if given["raw_energy"] else "windowed") if given["use_energy"] else "none",
        "energy-floor": given["energy_floor"], "cepstral-style": "htk" if given["htk_compat"] else "kaldi",
        "band-norm": "mean" if given["subtract_mean"] else "none", "frames-per-buffer": 1000}
    return rate, sound_of(length, 2), given, options


@pytest.mark.parametrize("seed", range(200))
def test_any_arguments_of_kaldis_fbank(original, seed):
    rate, sound, given, options = kaldi_case(seed)
    expected = original("fbank", sound, rate, **given)
    values = np.frombuffer(bytes_of(push_audio(sound, rate, options)), "<f4").reshape(-1, expected.shape[1])
    assert values.shape == expected.shape
    # torchaudio's triangles are float32 whatever the samples are.
    within = np.full(expected.shape[1], 2e-2)
    if not given["use_log_fbank"]:
        bands = original("fbank", sound, rate, **given | {"subtract_mean": False, "use_energy": False})
        first = int(given["use_energy"] and not given["htk_compat"])
        within[first:first + bands.shape[1]] = 1e-4 * bands.max()
    assert (np.abs(values - expected) <= within).all()


@pytest.mark.parametrize("seed", range(200, 240))
def test_any_arguments_of_kaldis_mfcc(original, seed):
    rate, sound, given, options = kaldi_case(seed)
    del given["use_log_fbank"], given["use_power"]
    count, lifter = 1 + seed % given["num_mel_bins"], seed % 3 * 11
    options |= {"band-sum": "power", "unit": "db", "cepstra": count, "lifter": lifter}
    expect(original("kaldi-mfcc", sound, rate, num_ceps=count, cepstral_lifter=lifter, **given), sound, options, 5e-2,
           rate)
