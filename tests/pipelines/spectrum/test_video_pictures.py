"""The overview of video, and pictures in the formats of encoders."""

import numpy as np
import pytest
from pipelines import SINK, Gst, bytes_of, play, run
from scipy.ndimage import gaussian_filter

WIDTH, HEIGHT = 200, 50
BARE = ("kfftspectrum name=kfft view=overview legend=false colormap=gray normalization=density min-db=-70 max-db=0"
        f" ! video/x-raw,format=BGRx,width={WIDTH},height={HEIGHT}")


def overview_of(frames):
    """Each frame is its time in tenths of a second, its blur and its side. Returns the one sample, and its pixels."""
    def feed(pipeline):
        source = pipeline.get_by_name("in")
        pipeline.set_state(Gst.State.PAUSED)
        for time, blur, side in frames:
            noise = np.random.default_rng(time).integers(0, 256, (side, side))
            buffer = Gst.Buffer.new_wrapped(gaussian_filter(noise, blur).astype(np.uint8).tobytes())
            buffer.pts, buffer.duration = time * Gst.SECOND // 10, Gst.SECOND // 10
            caps = Gst.Caps.from_string(f"video/x-raw,format=GRAY8,width={side},height={side},framerate=10/1")
            source.emit("push-sample", Gst.Sample.new(buffer, caps, None, None))
        source.emit("end-of-stream")

    [sample] = play(f"appsrc name=in format=time max-bytes=0 ! {BARE} ! {SINK}", feed).samples
    return sample, np.frombuffer(bytes_of([sample]), np.uint8).reshape(HEIGHT, WIDTH, 4)[..., 0]


def blurred_columns(pixels):
    return np.flatnonzero(pixels[:10].mean(axis=0) < 130).tolist()


@pytest.mark.parametrize("count", [10, 2000])
def test_a_blurred_stretch_darkens_the_top_of_its_own_columns(count):
    sample, pixels = overview_of([(30 + index, 2 * (0.4 <= index / count < 0.7), 32) for index in range(count)])
    assert set(range(81, 139)) <= set(blurred_columns(pixels)) <= set(range(80, 140))
    assert pixels[-3:, 80:140].mean() > 130
    assert (sample.get_buffer().pts, sample.get_buffer().duration) == (3 * Gst.SECOND, count * Gst.SECOND // 10)
    assert sample.get_caps().get_structure(0).get_fraction("framerate")[1:] == (0, 1)


def test_a_frame_stays_on_show_through_a_hole_and_a_change_of_size_keeps_the_past():
    _, pixels = overview_of([(0, 0, 32), (1, 2, 32), (8, 0, 64), (9, 0, 64)])
    assert blurred_columns(pixels) == list(range(20, 160))


def test_a_stream_with_no_frames_gives_no_overview():
    assert run(f"videotestsrc num-buffers=0 ! {BARE} ! {SINK}") == []


def test_a_seek_starts_the_overview_afresh_and_the_axis_tells_stream_time():
    points = []

    def locate(pad, _, pipeline):
        points.append(pipeline.get_by_name("kfft").emit("locate", 0, HEIGHT / 2))
        return Gst.PadProbeReturn.OK

    def seek(pipeline):
        pipeline.get_by_name("out").sinkpads[0].add_probe(Gst.PadProbeType.BUFFER, locate, pipeline)
        assert pipeline.seek(1, Gst.Format.TIME, Gst.SeekFlags.FLUSH, Gst.SeekType.SET, 5 * Gst.SECOND,
                             Gst.SeekType.SET, 6 * Gst.SECOND)

    samples = run("videotestsrc ! video/x-raw,width=32,height=32,framerate=10/1"
                  f" ! {BARE} ! {SINK} async=false", when_paused=seek)
    assert [each.get_buffer().pts for each in samples] == [5 * Gst.SECOND]
    assert (points[0].get_value("time"), points[0].get_value("frequency")) == (5, 0.25)


@pytest.mark.parametrize("name", ["I420", "YV12", "NV12"])
@pytest.mark.parametrize("size, colorimetry", [((320, 200), "bt709"), ((131, 77), "bt601"), ((64, 2), "1:4:0:0")])
def test_pictures_for_encoders_have_each_pixels_luma_and_each_squares_chroma(name, size, colorimetry):
    width, height = size

    def picture(caps):
        return np.frombuffer(bytes_of(run(
            "videotestsrc pattern=snow num-buffers=1 ! video/x-raw,format=GRAY8,width=160,height=90"
            " ! kfftspectrum colormap=turbo min-db=-80 max-db=-40"
            f" ! video/x-raw,width={width},height={height},format={caps} ! {SINK}")), np.uint8)

    red, green, blue, _ = picture("RGBx").reshape(height, width, 4).transpose(2, 0, 1) / 255
    red_share, blue_share = (0.2126, 0.0722) if colorimetry == "bt709" else (0.299, 0.114)
    black, luma_range, chroma_range = (0, 255, 255) if colorimetry.startswith("1:") else (16, 219, 224)
    luma = red_share * red + blue_share * blue + (1 - red_share - blue_share) * green
    chroma = np.pad([(blue - luma) / (1 - blue_share), (red - luma) / (1 - red_share)],
                    [(0, 0), (0, height % 2), (0, width % 2)], "edge")
    rows, columns = (height + 1) // 2, (width + 1) // 2
    chroma = 128 + chroma_range / 2 * chroma.reshape(2, rows, 2, columns, 2).mean(axis=(2, 4))

    stride = -(-width // 4) * 4
    first, rest = np.split(picture(f"{name},colorimetry={colorimetry}"), [2 * rows * stride])
    assert abs(first.reshape(-1, stride)[:height, :width] - (black + luma_range * luma)).max() < 0.52
    planes = rest.reshape(rows, -1, 2).transpose(2, 0, 1) if name == "NV12" else rest.reshape(2, rows, -1)
    assert abs(planes[::-1 if name == "YV12" else 1, :, :columns] - chroma).max() < 0.52
