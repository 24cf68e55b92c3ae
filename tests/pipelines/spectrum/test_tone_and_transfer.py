"""A tone, a transfer function and complex samples in the elements."""

import numpy as np
import pytest
from pipelines import NUMBERS, SINK, array_of, play, push_audio, run

RATE = 16000
NOISE = np.random.default_rng(1).normal(0, 0.1, 12 * RATE)
CARRIER = np.exp(-2j * np.pi * 0.125 * np.arange(RATE)).view(float).reshape(-1, 2)


def source(sound, folder):
    sound.astype("<f4").tofile(folder / "sound")
    return (f"filesrc location={folder / 'sound'} ! rawaudioparse pcm-format=f32le sample-rate={RATE} "
            f"num-channels={sound.size // len(sound)}")


def readings(sound, properties, folder):
    return play(f"{source(sound, folder)} ! kfftmeter {properties} ! {SINK}").readings


def floats(fields, name):
    return np.frombuffer(fields.get_value(name).get_data(), np.float32)


def test_a_tones_figures_are_absent_until_its_window_is_full(tmp_path):
    turn = 2 * np.pi * 997 * np.arange(3 * RATE) / RATE
    all_readings = readings(0.5 * np.sin(turn) + 0.0005 * np.sin(3 * turn), "figures=tone", tmp_path)
    assert not all_readings[5].has_field("thd-n") and not all_readings[5].has_field("harmonics")
    for fields in all_readings[16:]:
        assert [fields.get_value("thd-n"), floats(fields, "harmonics")[1]] == pytest.approx([-60, -60], abs=0.01)


def test_a_transfer_function_is_soon_known(tmp_path):
    pair = np.column_stack([NOISE, -0.5 * np.roll(NOISE, 160)])[:2 * RATE]
    for fields in readings(pair, "figures=transfer bands=8", tmp_path)[3:]:
        assert fields.get_value("delay") == pytest.approx(0.01, abs=1e-6) and fields.get_value("inverted") is True
        assert floats(fields, "gain") == pytest.approx([-6.02] * 8, abs=0.01)


def test_the_live_view_follows_the_gain_by_its_smoothing(tmp_path):
    pair = np.column_stack([NOISE, np.roll(NOISE, 160) * np.repeat([1, 0.1], 6 * RATE)])

    def gains(smoothing):
        pictures = run(f"{source(pair, tmp_path)} ! kfftspectrum view=transfer legend=false min-db=-40 max-db=10 "
                       f"smoothing={smoothing} ! video/x-raw,format=RGBA,width=200,height=100,framerate=1/1 ! {SINK}")
        pixels = np.array([np.frombuffer(each.get_buffer().extract_dup(0, 80000), "u1") for each in pictures], int)
        column = pixels.reshape(-1, 100, 200, 4)[:, :50, 150]
        return 9.5 - (column[..., 0] - column[..., 2]).argmax(axis=1)

    assert gains(0.5)[[1, 5, 11]] == pytest.approx([0, 0, -20], abs=1.6) and gains(4)[11] == pytest.approx(-12, abs=1.6)


def test_iq_is_in_the_caps_and_cannot_be_inverted(tmp_path):
    samples = push_audio(CARRIER, RATE, "iq=true center-freq=5800000000 fft-size=16 min-freq=5799997000")
    fields = samples[0].get_caps().get_structure(0)
    assert [fields.get_value(name) for name in ("iq", "center-freq", "min-freq", "channels", "bins")] == \
        [True, 5.8e9, 5799997000, 1, 11]
    assert array_of(samples)[50, 0, 1] == pytest.approx(0, abs=1e-3)
    assert array_of(push_audio(CARRIER, RATE, "iq=true fft-size=16 max-freq=0")).shape[2] == 9
    with pytest.raises(AssertionError, match="iq"):
        play(f"{source(CARRIER, tmp_path)} ! kfftspectrum iq=true unit=complex ! {NUMBERS} ! kfftinverse ! {SINK}")


def test_frequencies_are_true_where_a_float_could_not_hold_them(tmp_path):
    fields = readings(CARRIER, "iq=true center-freq=5800000001", tmp_path)[5]
    hertz = fields.get_value("center-freq") + floats(fields, "frequencies").astype(float)
    assert hertz[floats(fields, "levels").argmax()] == 5799998001
    assert fields.get_value("peak-frequency") == pytest.approx(5799998001, abs=0.01)

    def check(pipeline):
        element = pipeline.get_by_name("view")
        assert element.emit("locate", 50.0, 10.0).get_value("frequency") == pytest.approx(5.8e9 - 4000, abs=2)
        assert np.frombuffer(element.get_property("frequencies").get_data(), "f4")[:2].tolist() == [-8000, -7992.1875]

    run(f"{source(CARRIER, tmp_path)} ! kfftspectrum name=view iq=true center-freq=5800000000 view=line legend=false "
        f"! video/x-raw,width=200,height=100 ! {SINK}", when_paused=check)
