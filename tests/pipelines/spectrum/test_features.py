"""The presets against the tools that they stand in for."""

import wave

import numpy as np
import pytest
from pipelines import SINK, Gst, analyse, array_of, bytes_of, push_audio, run

PRESETS = ["whisper", "whisper-128", "kaldi", "librosa", "torchaudio"]
NOISE = np.random.default_rng(1).integers(-9000, 9000, 16000, dtype=np.int16)


@pytest.mark.parametrize("preset, absolute, of_peak", zip(PRESETS, [5e-4, 5e-4, 2e-2, 0, 0], [0, 0, 0, 1e-5, 1e-4]))
def test_preset_equals_its_tool(shared, preset, absolute, of_peak):
    with wave.open(str(shared / "expected/jfk-16k.wav")) as file:
        speech = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    expected = np.load(shared / "expected/jfk-16k.npz")[preset.replace("-", "_")]
    actual = analyse(speech, 16000, f"preset={preset}")[:, 0]
    assert actual.shape == expected.shape
    assert abs(actual - expected).max() <= absolute + of_peak * expected.max()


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
    assert np.array_equal(analyse(stereo, 16000, f"preset={preset}"), analyse(NOISE, 16000, spelled_out))


def test_a_preset_asks_upstream_for_its_rate():
    samples = run("audiotestsrc num-buffers=10 samplesperbuffer=4410 ! audio/x-raw,rate=44100 ! audioconvert ! "
                  f"audioresample ! kfftspectrum preset=whisper ! {SINK}")
    assert array_of(samples).shape == (100, 1, 80)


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
