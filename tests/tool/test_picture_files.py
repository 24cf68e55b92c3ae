"""Stills and clips as people have them: frames keep their depth and range, and stand as a player shows them."""

import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from command import in_empty_folder  # noqa: F401
from command import ffmpeg, kfft, measured, numbers, table
from PIL import Image, ImageOps
from scipy.ndimage import gaussian_filter

SCENE = np.uint8(128 + 500 * gaussian_filter(np.random.default_rng(1).uniform(-0.5, 0.5, (48, 80)), 1.5))
EXACT = "--unit complex --window rectangular --detrend none --normalization none".split()


def save(image, name, **more):
    image.save(name, **more, **({"quality": 100} if name.endswith(("jpg", "webp")) else {}))


def luma_of(*words):
    return np.fft.irfft2(numbers(*words, *EXACT)[0])


def test_sixteen_bits_are_read_as_they_are_stored():
    counts = (128 + 100 * np.sin(np.arange(64) * np.pi / 4) * np.ones((64, 1))).astype("<u2")
    Image.fromarray(counts).save("counts.tif")
    assert luma_of("counts.tif") * 65535 == pytest.approx(counts, abs=0.01)
    Path("deep.raw").write_bytes(b"\x40" * (64 * 64 * 6))
    ffmpeg("-f", "rawvideo", "-pix_fmt", "rgb48be", "-s", "64x64", "-i", "deep.raw", "deep.png")
    lines = measured("counts.tif", "deep.png")
    assert [line["depth"] for line in lines] == [16, 16]
    assert [line["brightness"] for line in lines] == pytest.approx([0.002, 0.251], abs=1e-4)


@pytest.mark.parametrize("layout", ["yuv420p", "yuvj420p", "yuyv422", "uyvy422", "nv12", "yuv444p10le", "yuv420p12be",
                                    "gray", "gray16be", "ya8", "bgr24", "argb", "gbrp10le", "rgb48le", "rgb565be"])
def test_every_layout_of_pixels_gives_the_same_picture(layout):
    Image.fromarray(SCENE).convert("RGB").save("a.png")
    ffmpeg("-i", "a.png", "-pix_fmt", layout, "-c:v", "mjpeg" if layout == "yuvj420p" else "rawvideo", "-q:v", 1,
           "a.nut")
    error = luma_of("a.nut") - SCENE / 255
    assert abs(error.mean()) < (0.015 if layout == "rgb565be" else 0.003) and error.std() < 0.015


@pytest.mark.parametrize("name, mode", [("a.jpg", "CMYK"), ("a.tif", "CMYK"), ("a.png", "P"), ("a.png", "LA"),
                                        ("a.webp", "RGB"), ("a.tif", "L"), ("a.tif", "YCbCr"), ("shot%d.png", "L")])
def test_stills_of_any_mode_are_read(name, mode):
    save(Image.fromarray(SCENE).convert(mode), name)
    assert np.abs(luma_of(name) - SCENE / 255).max() < 0.02


@pytest.mark.parametrize("words", ["-pix_fmt yuvj420p a.mp4", "-vf scale=out_range=pc -color_range pc -c:v vp9 a.webm",
                                   "-pix_fmt yuv420p a.mp4", "-pix_fmt yuv420p10le -c:v ffv1 a.mkv"])
def test_white_is_1_in_either_range(words):
    ffmpeg("-f", "lavfi", "-i", "color=white:s=64x64:d=0.2", *words.split())
    assert measured(words.split()[-1])[0]["brightness"] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("kind", ["jpg", "tif", "png", "webp"])
def test_exifs_orientation_is_followed(kind):
    for number in range(1, 9):
        exif = Image.Exif()
        exif[274] = number
        image = Image.fromarray(SCENE)
        save(image, f"a.{kind}", exif=exif.tobytes())
        image.info["exif"] = exif.tobytes()
        assert np.abs(luma_of(f"a.{kind}") - np.asarray(ImageOps.exif_transpose(image)) / 255).max() < 0.02, number


@pytest.mark.parametrize("matrix, turns", [((0, -1, 1, 0), 1), ((-1, 0, 0, -1), 2), ((0, 1, -1, 0), 3)])
def test_a_turned_clip_stands_as_a_player_shows_it(matrix, turns):
    np.stack([np.roll(SCENE, -2 * index, 1) for index in range(11)]).tofile("pan.grey")
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "80x48", "-i", "pan.grey", "-pix_fmt", "yuv420p", "-qp", 0,
           "a.mp4")
    data = bytearray(Path("a.mp4").read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, a, b, 0, c, d)
    Path("a.mp4").write_bytes(data)
    shown = np.rot90(SCENE, turns)
    played = ffmpeg("-i", "a.mp4", "-frames:v", 1, "-f", "rawvideo", "-pix_fmt", "gray", "-")
    assert np.abs(np.frombuffer(played, np.uint8) - shown.ravel().astype(int)).max() <= 1
    assert np.abs(luma_of("a.mp4") - shown / 255).max() < 0.005
    [line] = measured("a.mp4")
    assert (line["height"], line["width"]) == shown.shape
    assert [line["shift_x"], line["shift_y"]] == pytest.approx([[0, 20], [20, 0], [0, -20]][turns - 1], abs=1)


def test_a_stereo_photo_is_one_picture():
    image = Image.fromarray(SCENE).convert("RGB")
    image.save("two.jpg", "MPO", save_all=True, append_images=[image.rotate(180)], quality=100)
    assert measured("two.jpg")[0]["frames"] == 1 and np.abs(luma_of("two.jpg") - SCENE / 255).max() < 0.02


def test_pages_that_are_left_out_are_named():
    image = Image.fromarray(SCENE)
    image.save("stack.tif", save_all=True, append_images=[image.rotate(180)] * 4)
    assert "pages 2 to 5 are left out" in kfft("measure", "stack.tif").stderr
    assert luma_of("stack.tif") == pytest.approx(SCENE / 255, abs=1e-5)


def test_clips_with_odd_headers_are_read():
    ffmpeg("-f", "lavfi", "-i", "testsrc2=d=0.4:s=160x120", "-c:v", "libvpx-vp9", "-metadata:s:v", "alpha_mode=1",
           "no-alpha.webm")
    ffmpeg("-f", "lavfi", "-i", "testsrc2=d=2:s=160x120", "-c:v", "libx264", "-bsf:v", "h264_metadata=tick_rate=180000",
           "clock.ts")
    assert [[line["frames"], line["frame_rate"], line["duration"]] for line in measured("no-alpha.webm", "clock.ts")] \
        == [[10, 25, 0.4], [50, 25, 2]]


def test_an_avi_with_b_frames_starts_at_0():
    ffmpeg("-f", "lavfi", "-i", "testsrc2=d=1:s=64x48", "-c:v", "libx264", "a.avi")
    assert table(kfft("measure", "a.avi", "--frames").stdout)[1][:, 0] == pytest.approx(np.arange(25) / 25)


def test_a_frame_stays_on_show_until_the_next():
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:r=10:d=6", "-vf", "select='not(between(t,1.05,4.95))'", "-fps_mode",
           "passthrough", "-c:v", "ffv1", "a.mkv")
    assert table(kfft("measure", "a.mkv", "--frames", "--start", 3, "--end", 5.1).stdout)[1][:, 0].tolist() == [1, 5]
    kfft("video", "a.mkv", "--end", 5.1, "--size", "64x48", "-o", "a.mp4")
    assert [measured("a.mp4")[0][name] for name in ("frames", "duration")] == [12, pytest.approx(5.1, abs=0.01)]


def test_what_cannot_be_read_gets_a_true_reason():
    Image.fromarray(SCENE.astype("f4")).save("float.tif")
    Image.fromarray(SCENE.astype("i4")).save("signed.tif")
    Image.fromarray(SCENE).save("lossy.tif", compression="jpeg")
    Path("big.tif").write_bytes(b"II+\0\x08\0\0\0" + bytes(200))
    Image.fromarray(SCENE).save("moving.webp", save_all=True, append_images=[Image.fromarray(255 - SCENE)])
    for name in ("cut.png", "cut.jpg"):
        Image.fromarray(SCENE).save(name)
        os.truncate(name, os.path.getsize(name) * 8 // 10)
    for name, words in [("float.tif", "floats"), ("signed.tif", "signed integers"), ("big.tif", "BigTIFF"),
                        ("moving.webp", "animated WebP"), ("lossy.tif", "JPEG compression"),
                        ("cut.png", "truncated"), ("cut.jpg", "truncated")]:
        said = kfft("measure", name, status=1).stderr
        assert words in said and "damaged" not in said and "install" not in said


@pytest.mark.parametrize("width, height", [(40000, 40000), (17000, 15000), (8, 16385)])
def test_a_picture_over_the_limit_is_refused_from_its_header(width, height):
    def chunk(name, content):
        return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))
    # Its pixels are missing, so decoding them would give another error.
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"no pixels") + chunk(b"IEND", b""))
    assert f"{width}x{height}, and the limit is 16384" in kfft("measure", "a.png", status=1).stderr


@pytest.mark.parametrize("verb", ["draw", "numbers -o out.npy", "measure"])
def test_a_still_starts_no_gpu_driver(verb):
    Path("flat.pgm").write_bytes(b"P5 512 512 255 " + bytes(512 * 512))
    loaded = kfft(*verb.split(), "flat.pgm", env={"LD_DEBUG": "files"}).stderr
    assert "libgstkfft" in loaded and "libcuda" not in loaded and "libpocl" not in loaded
