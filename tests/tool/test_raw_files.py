"""Samples with no header: --raw, a radio's files, and SigMF."""

import json
from pathlib import Path

import numpy as np
import pytest
from command import SAMPLES, ffmpeg, in_empty_folder, kfft, measured, noise, numbers, table  # noqa: F401
from scipy.io import wavfile

CARRIER = 0.5 * np.exp(-2j * np.pi * 0.125 * np.arange(24000))


def stored(values, dtype, zero=0.0):
    dtype = np.dtype(dtype)
    half = 2 ** (8 * dtype.itemsize - 1)
    return (values if dtype.kind == "f" else np.round(values * half + (half + zero if dtype.kind == "u" else 0))
            ).astype(dtype)


def write_sigmf(datatype="cf32_le", dtype="<f4", fields=None, captures=({"core:frequency": 5.8e9},)):
    stored(CARRIER.view(float), dtype, -0.5).tofile("a.sigmf-data")
    meta = {"global": {"core:datatype": datatype, "core:sample_rate": 2.4e6, "core:version": "1.0.0", **(fields or {})},
            "captures": captures, "annotations": [{"core:sample_start": 0, "core:label": "é"}]}
    Path("a.sigmf-meta").write_text(json.dumps(meta, indent=2, ensure_ascii=False), encoding="utf-8")


def assert_carrier(figures, hertz):
    assert figures["peak_frequency"] == pytest.approx(hertz, abs=0.5)
    assert figures["peak_level"] == pytest.approx(-6.02, abs=0.05) and figures["bands"][1024] < -55


@pytest.mark.parametrize("name, dtype", [("u8", "u1"), ("s8", "i1"), ("s16", "<i2"), ("s32", "<i4"), ("f32", "<f4"),
                                         ("f64", "<f8")])
def test_bare_samples_of_every_type_between_start_and_end(name, dtype):
    sound = np.round(noise(0.3).reshape(-1, 3) * 128) / 128
    stored(sound, dtype).tofile("a.bin")
    values = numbers("a.bin", "--raw", name, "--rate=0.5", "--channels=3", "--start=200", "--end=2000", *SAMPLES)
    assert np.array_equal(values[1:, :, 0].real, sound[100:1000])


@pytest.mark.parametrize("extension, dtype", [("cu8", "u1"), ("cs8", "i1"), ("cs16", "<i2"), ("CF32", "<f4")])
def test_a_radios_file_needs_only_its_rate(extension, dtype):
    dither = np.random.default_rng(1).uniform(-1, 1, 48000) / 256
    stored(CARRIER.view(float) + dither, dtype, -0.5).tofile(f"a.{extension}")
    assert_carrier(*measured(f"a.{extension}", "--rate=2.4e6", "--center-freq=145e6"), 144.7e6)
    assert "--rate" in kfft("draw", f"a.{extension}", status=2).stderr


def test_signed_bytes_of_iq_get_no_offset_from_ffmpeg():
    stored(CARRIER.view(float), "i1").tofile("a.bin")
    ffmpeg("-f", "s8", "-ac", 2, "-ar", 48000, "-i", "a.bin", "-c:a", "pcm_s8", "a.au")
    assert_carrier(*measured("a.au", "--iq"), -6000)


@pytest.mark.parametrize("datatype, dtype", [("cf32_le", "<f4"), ("cf64_be", ">f8"), ("ci16_le", "<i2"),
                                             ("ci32_be", ">i4"), ("cu16_le", "<u2"), ("ci8", "i1")])
def test_sigmf_needs_nothing(datatype, dtype):
    write_sigmf(datatype, dtype, {"core:sample_rate": 1e7 / 3})
    [figures] = measured(".")
    assert_carrier(figures, 5.8e9 - 1e7 / 24)
    assert np.diff(figures["frequencies"]) == pytest.approx(1e7 / 3 / 2048, abs=2e-3) and figures["rate"] == 1e7 / 3


def test_sigmf_may_be_real_or_have_a_mark_and_windows_line_ends_and_flags_overrule_it():
    write_sigmf("rf32_le", fields={"core:num_channels": 2})
    assert measured("a.sigmf-meta")[0]["peak_frequency"] == pytest.approx(3e5, abs=1)
    write_sigmf()
    meta = Path("a.sigmf-meta")
    meta.write_bytes(b"\xef\xbb\xbf" + meta.read_bytes().replace(b"\n", b"\r\n"))
    assert_carrier(*measured(meta, "--rate=8000", "--center-freq=0"), -1000)
    kfft("numbers", meta, "--fft-size=4", "--view=average", "-o", "a.csv")
    assert table(Path("a.csv").read_text())[0] == ["time", "5798800000", "5799400000", "5800000000", "5800600000"]


def test_sigmf_that_is_tuned_again_is_read_one_part_at_a_time():
    write_sigmf(captures=[{"core:sample_start": 0, "core:frequency": 1e8, "core:header_bytes": 64},
                          {"core:sample_start": 12000, "core:frequency": 2e8}])
    assert "another frequency at 0.005 s" in kfft("draw", "a.sigmf-meta", status=1).stderr
    assert_carrier(*measured("a.sigmf-meta", "--end=0.005"), 1e8 - 3e5)
    [second] = measured("a.sigmf-meta", "--start=0.005")
    assert_carrier(second, 2e8 - 3e5)
    assert second["duration"] == pytest.approx((12000 - 8) / 2.4e6)


@pytest.mark.parametrize("fields, cause", [
    ({"core:dataset": "../secret"}, "only the .sigmf-data"), ({"core:datatype": "cf32"}, "core:datatype (cf32)"),
    ({"core:sample_rate": "2e6"}, "no quotes"), ({"core:sample_rate": None}, "--rate"),
    ({"core:sample_rate": -1}, "core:sample_rate"), ({"core:num_channels": 2}, "2 channels")])
def test_metadata_that_cannot_be_followed_names_its_field(fields, cause):
    write_sigmf(fields=fields)
    assert cause in kfft("draw", "a.sigmf-meta", status=1).stderr


@pytest.mark.parametrize("text", [b"", b"[1]", b'{"global": 3}', b'{"global": {},}', "{}".encode("utf-16"),
                                  b"[" * 99999], ids=range(6))
def test_what_is_not_sigmf_is_refused(text):
    Path("a.sigmf-meta").write_bytes(text)
    assert "SigMF's metadata must" in kfft("draw", "a.sigmf-meta", status=1).stderr


def test_the_samples_of_sigmf_are_never_replaced_and_are_missed_by_name():
    write_sigmf()
    assert "is an input" in kfft("measure", "a.sigmf-meta", "--force", "-o", "a.sigmf-data", status=1).stderr
    assert ".sigmf-meta" in kfft("draw", "a.sigmf-data", status=1).stderr
    Path("a.sigmf-data").unlink()
    assert "a.sigmf-data: No such file" in kfft("draw", "a.sigmf-meta", status=1).stderr


def test_a_half_sample_is_a_warning_and_an_empty_range_an_error():
    Path("a.cs16").write_bytes(bytes(4002))
    assert "within a sample" in kfft("draw", "a.cs16", "--rate=1000").stderr
    assert "at 1 s" in kfft("measure", "a.cs16", "--rate=1000", "--start=2", status=1).stderr


def test_bare_samples_are_filtered_and_iq_is_filmed_in_silence():
    stored(noise(1), "<i2").tofile("a.pcm")
    wavfile.write("half.wav", 16000, np.array([0.5], "f4"))
    kfft("filter", "a.pcm", "--raw=s16", "--rate=16000", "--response=half.wav", "-o", "b.wav")
    assert wavfile.read("b.wav")[1] == pytest.approx(noise(1) * 16384, abs=1)
    assert "has a header" in kfft("measure", "b.wav", "--rate=8000", status=2).stderr
    write_sigmf("cf32_be", ">f4", {"core:sample_rate": 48000})
    kfft("video", "a.sigmf-meta", "--size=160x90", "-o", "a.webm")
    assert measured("a.webm")[0]["media"] == "video"
