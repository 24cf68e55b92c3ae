"""The presets against the tools that they stand in for."""

import re
import wave
from pathlib import Path

import numpy as np
import pytest
from pipelines import NUMBERS, SINK, Gst, analyse, bytes_of, play, push_audio

# How far each may be from its tool: an absolute part, and a part of the peak. The tool of ast gives only tensors.
WITHIN = {"whisper": (5e-4, 0), "whisper-128": (5e-4, 0), "kaldi": (2e-2, 0), "librosa": (0, 1e-5),
          "torchaudio": (0, 1e-4), "nemo": (2e-3, 0), "sherpa": (2e-2, 0), "hifigan": (5e-3, 0), "mfcc": (5e-3, 0),
          "kaldi-mfcc": (5e-2, 0), "kaldi window=hamming": (2e-2, 0)}
PRESETS = [choice.value_nick for choice in Gst.ElementFactory.make("kfftspectrum").props.preset.__enum_values__.values()
           if choice.value_nick not in ("none", "welch")]
NOISE = np.random.default_rng(1).integers(-9000, 9000, 16000, dtype=np.int16)


@pytest.fixture(scope="module", params=["stored", "speech"])
def by_the_tools(request):
    """A sound, and the tools' features of it by name. store_features.py makes those that the repository holds."""
    if request.param == "stored":
        features = np.load(Path(__file__).with_name("stored_features.npz"))
        return features["sound"], features
    folder = request.getfixturevalue("shared") / "expected"
    with wave.open(str(folder / "jfk-16k.wav")) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2"), np.load(folder / "jfk-16k.npz")


def rate_of(preset):
    return 22050 if preset == "hifigan" else 16000


@pytest.mark.parametrize("preset", [*(name for name in PRESETS if name != "ast"), "kaldi window=hamming"])
def test_preset_equals_its_tool(by_the_tools, preset):
    sound, features = by_the_tools
    expected = features[re.sub("-| window=", "_", preset)]
    actual = analyse(sound, rate_of(preset), f"preset={preset}")[:, 0]
    absolute, of_peak = WITHIN[preset]
    assert actual.shape == expected.shape
    assert abs(actual - expected).max() <= absolute + of_peak * expected.max()


@pytest.mark.parametrize("preset, key, dimensions, frames, within", [
    ("whisper", "whisper_tensor", "3000:80:1", 3000, 5e-4), ("ast", "ast", "128:1024:1", 1024, 2e-3)])
def test_a_tensor_equals_its_extractors(by_the_tools, preset, key, dimensions, frames, within):
    sound, features = by_the_tools
    samples = push_audio(sound, 16000, f"preset={preset}", f"other/tensors,dimensions=(string){dimensions}")
    assert len(samples) == 1 + len(sound) // 160 // frames
    assert abs(np.frombuffer(bytes_of(samples[:1]), "<f4") - features[key].ravel()).max() <= within


def test_the_recipe_for_vggish_equals_its_definition():
    page = (Path(__file__).parents[3] / "docs/features.md").read_text(encoding="utf-8")
    windows = np.lib.stride_tricks.sliding_window_view(NOISE / 32768, 400)[::160] * np.hanning(401)[:400]
    corners = np.linspace(np.log1p(125 / 700), np.log1p(7500 / 700), 66)
    mels = np.log1p(np.fft.rfftfreq(512, 1 / 16000) / 700)
    triangles = np.array([np.interp(mels, corners[band:band + 3], [0, 1, 0]) for band in range(64)])
    expected = np.log(abs(np.fft.rfft(windows, 512)) @ triangles.T + 0.01)
    assert abs(analyse(NOISE, 16000, re.search(r"\| VGGish \| `([^`]+)`", page)[1])[:, 0] - expected).max() < 1e-4


@pytest.mark.parametrize("preset, table", [("whisper", "mel_80"), ("whisper-128", "mel_128")])
def test_mel_table_is_whispers(shared, preset, table):
    # Frame k holds only bin k, with a power of 1, so the output is the table itself.
    bins = np.arange(201)[:, None]
    sound = np.cos(2 * np.pi * bins * np.arange(400) / 400) / np.where(bins % 200 == 0, 400, 200)
    properties = f"preset={preset} unit=power window=rectangular hop-size=400 padding=none drop-last-frame=false"
    expected = np.load(shared / "expected/whisper-mel-filters.npz")[table]
    assert abs(analyse(sound.ravel(), 16000, properties)[:, 0].T - expected).max() < 1e-7


def test_frame_counts():
    assert analyse(NOISE, 16000, "preset=whisper").shape == (100, 1, 80)
    assert analyse(NOISE, 16000, "preset=kaldi").shape == (98, 1, 80)


def test_whisper_of_silence_and_of_a_sine():
    assert abs(analyse(np.zeros(16000), 16000, "preset=whisper") + 1.5).max() < 1e-6
    features = analyse(np.sin(2 * np.pi * np.arange(16000) / 16), 16000, "preset=whisper")
    assert features[50, 0, 26] == pytest.approx(1.5902, abs=1e-4)


def test_kaldi_reads_integers_and_floats_alike():
    assert np.array_equal(analyse(NOISE, 16000, "preset=kaldi"), analyse(NOISE / 32768, 16000, "preset=kaldi"))


def test_a_property_wins_over_the_preset_in_either_order():
    first, second = (analyse(NOISE, 16000, order) for order in ("preset=kaldi bands=40", "bands=40 preset=kaldi"))
    assert first.shape == (98, 1, 40) and np.array_equal(first, second)
    assert analyse(NOISE, 16000, "padding=zeros preset=kaldi").shape == (101, 1, 80)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_is_only_values_of_properties_and_downmixes(preset):
    element = Gst.parse_launch(f"kfftspectrum preset={preset}")
    skipped = ("name", "parent", "preset", "active-backend", "frequencies", "device", "title")
    values = {spec.name: element.get_property(spec.name) for spec in element.list_properties()
              if spec.name not in skipped}
    spelled_out = {name: getattr(value, "value_nick", value) for name, value in values.items()}
    stereo = np.stack([NOISE, NOISE], axis=1)
    assert np.array_equal(analyse(stereo, rate_of(preset), f"preset={preset}"),
                          analyse(NOISE, rate_of(preset), spelled_out))


def test_the_clamp_works_per_buffer_and_not_at_all_at_low_latency():
    quiet = NOISE / 32768 * 1e-4
    loud_later = np.concatenate([quiet, np.sin(np.arange(16000))])

    def start(sound, properties):
        return analyse(sound, 16000, f"preset=whisper {properties}")[:90]

    whole = analyse(loud_later, 16000, "preset=whisper")
    assert whole.min() == pytest.approx(whole.max() - 2)
    assert not np.array_equal(start(loud_later, ""), start(quiet, ""))
    for properties in ("frames-per-buffer=90", "frames-per-buffer=1 peak-clamp=0"):
        assert np.array_equal(start(loud_later, properties), start(quiet, properties))


def test_tensors_have_the_declared_shape_and_end_in_silence():
    samples = push_audio(NOISE, 16000, "preset=whisper", "other/tensors")
    assert samples[0].get_caps().is_equal(Gst.Caps.from_string(
        "other/tensors,format=static,num_tensors=1,types=float32,dimensions=(string)80:1:3000:1,framerate=1/30"))
    tensor = np.frombuffer(bytes_of(samples), "<f4").reshape(3000, 1, 80)
    assert np.array_equal(tensor, analyse(np.pad(NOISE, (0, 464000)), 16000, "preset=whisper"))
    assert tensor[102:] == pytest.approx(tensor.max() - 2)


@pytest.mark.parametrize("preset, causal", [("nemo", "band-norm=none"), ("mfcc", "peak-clamp=0")])
def test_later_sound_changes_nothing_of_a_causal_form(preset, causal):
    quiet = NOISE / 32768 * 1e-4
    loud_later = np.concatenate([quiet, np.sin(np.arange(16000))])
    for properties, is_causal in ("", False), (f"frames-per-buffer=1 {causal}", True):
        short, long = (analyse(sound, 16000, f"preset={preset} {properties}")[:25] for sound in (quiet, loud_later))
        assert np.array_equal(short, long) == is_causal


def warnings_of(properties, rate=16000, samples=1600):
    return play(f"audiotestsrc num-buffers=2 samplesperbuffer={samples} ! audio/x-raw,rate={rate} ! "
                f"kfftspectrum {properties} ! {NUMBERS} ! {SINK}").warnings


def test_a_max_freq_that_moves_a_presets_bands_gets_a_warning_with_both_values():
    for preset, rate, asked in ("kaldi max-freq=9000", 16000, 9000), ("sherpa input-rate=0", 8000, 7600):
        [warning] = warnings_of(f"preset={preset}", rate)
        assert f"max-freq ({asked})" in warning and f"({rate // 2})" in warning
    assert warnings_of("preset=kaldi max-freq=8000") == warnings_of("freq-scale=mel max-freq=9000") == []


def test_nemo_spans_a_clip_that_fills_several_buffers():
    sound = np.concatenate([NOISE // 100] * 8 + [NOISE])
    samples = push_audio(sound, 16000, "preset=nemo hop-size=1 bands=2")
    assert [sample.get_buffer().offset for sample in samples] == [0, 131072]
    assert bytes_of(samples) == bytes_of(push_audio(sound, 16000, "preset=nemo hop-size=1 bands=2 "
                                                                  "frames-per-buffer=144000"))


def test_caps_name_the_conventions_in_force():
    def fields(properties):
        return push_audio(NOISE, 16000, properties)[0].get_caps().to_string()

    assert "cepstra" not in fields("preset=kaldi-mfcc unit=complex")
    assert "symmetric-window" not in fields("preset=kaldi")
    assert "symmetric-window=(boolean)true" in fields("preset=kaldi window=hamming")
    assert "bins=(int)13" in fields("preset=kaldi-mfcc") and "cepstra=(int)13" in fields("preset=kaldi-mfcc")


@pytest.mark.parametrize("properties", ["symmetric-window=true", "window=blackman blackman-coefficient=0.6",
                                        "padding=symmetric"])
def test_the_inverse_undoes_a_new_convention(properties):
    samples = push_audio(NOISE, 16000, f"unit=complex fft-size=64 {properties}", "kfftinverse")
    assert abs(np.frombuffer(bytes_of(samples), "<f4") - NOISE / 32768).max() < 1e-6
