"""Makes the sounds and frames that the gallery shows. Seeded, so every run gives the same files."""

import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Signal = NDArray[np.float64]
RATE = 32000


def clock(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def pitch(note: float) -> float:
    """In Hz, of a MIDI note."""
    return float(440 * 2 ** ((note - 69) / 12))


def fade(length: int, attack: float, release: float) -> Signal:
    time = np.arange(length) / RATE
    ramp = np.minimum(time / attack, 1) * np.minimum(time[::-1] / release, 1)
    return np.asarray(np.sin(ramp * np.pi / 2) ** 2)


def glide(hertz: Signal) -> Signal:
    """The phase of a tone that follows these frequencies."""
    return np.asarray(2 * np.pi * np.cumsum(hertz) / RATE)


def add(track: Signal, start: float, sound: Signal) -> None:
    part = track[round(start * RATE):][:len(sound)]
    part += sound[:len(part)]


def pluck(note: float) -> Signal:
    """A stiff string, whose higher partials die sooner."""
    time = clock(2.5)
    sound = np.zeros_like(time)
    for partial in range(1, 60):
        hertz = pitch(note) * partial * np.sqrt(1 + 1e-4 * partial**2)
        if hertz < 0.49 * RATE:
            level = np.sin(0.42 * partial) / partial**1.5
            sound += level * np.exp(-time * (1.8 + hertz / 650)) * np.sin(2 * np.pi * hertz * time)
    return sound * fade(len(time), 0.003, 0.6)


def voice(notes: list[tuple[float, float]]) -> Signal:
    """Sings (note, seconds) pairs with vibrato, on a vowel that slowly changes."""
    steps = np.concatenate([np.full(round(seconds * RATE), float(note)) for note, seconds in notes])
    slide = np.hanning(RATE // 5)
    melody = np.convolve(np.pad(steps, len(slide), "edge"), slide / slide.sum(), "same")[len(slide):-len(slide)]
    time = np.arange(len(steps)) / RATE
    vibrato = 0.22 * np.sin(2 * np.pi * 4.6 * time) * np.sin(np.pi * time / time[-1]) ** 2
    hertz = 440 * 2 ** ((melody + vibrato - 69) / 12)
    phase = glide(hertz)
    vowel = np.sin(1.3 * time)
    formants = [(750 + 150 * vowel, 350, 1), (2700 - 400 * vowel, 500, 0.5), (5200 + 700 * vowel, 900, 0.08)]
    sound = np.zeros_like(time)
    for partial in range(1, int(0.49 * RATE / hertz.max()) + 1):
        shape = sum(gain / (1 + ((partial * hertz - centre) / width) ** 2) for centre, width, gain in formants)
        sound += shape / partial**0.6 * np.sin(partial * phase)
    return sound * fade(len(time), 0.25, 0.5)


def chirp(start: float, end: float, seconds: float, warble: float = 0) -> Signal:
    time = clock(seconds)
    hertz = start + (end - start) * (time / seconds) ** 2 + warble * np.sin(2 * np.pi * 5 * time)
    return np.asarray(np.sin(glide(hertz)) * fade(len(time), seconds / 4, seconds / 4))


def in_a_room(dry: Signal, seed: int) -> Signal:
    """Adds reverberation and a quiet, pink background, and leaves 3 dB of headroom."""
    random = np.random.default_rng(seed)
    time = clock(1.5)
    echoes = random.standard_normal(len(time)) * np.exp(-7 * time) * 0.0025
    size = len(dry) + len(echoes)
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    wet = np.fft.rfft(dry, size) * (1 + np.fft.rfft(echoes, size) / (1 + (hertz / 3000) ** 2))
    background = np.fft.rfft(random.standard_normal(size)) * 4e-4 / np.sqrt(1 + hertz / 60)
    sound = np.fft.irfft(wet + background, size)[:len(dry)]
    return np.asarray(0.7 * sound / abs(sound).max() * fade(len(sound), 0.05, 0.05))


def song() -> Signal:
    """Twelve seconds of harp, voice and birds."""
    track = np.zeros(12 * RATE)
    for index, note in enumerate([50, 57, 62, 65, 69, 74, 77, 81]):
        add(track, 0.2 + 0.3 * index, 0.3 * pluck(note))
    for start, note in [(3.0, 46), (4.6, 53), (6.2, 48), (7.8, 45)]:
        add(track, start, 0.2 * pluck(note))
    add(track, 2.9, 0.5 * voice([(69, 1.0), (74, 0.8), (77, 1.4), (76, 0.6), (72, 0.6), (74, 1.8)]))
    for index, note in enumerate([86, 81, 77, 74, 62, 50]):
        add(track, 9.2 + 0.22 * index, 0.25 * pluck(note))
    for index in range(5):
        add(track, 0.5 + 0.36 * index, 0.004 * chirp(14500 - 250 * index, 11500, 0.3))
        add(track, 10.3 + 0.3 * index, 0.01 * chirp(8000 + 700 * index, 10500 + 1100 * index, 0.26))
    return in_a_room(track, 1)


def sweeps() -> Signal:
    """Crossing glides, a vibrato and clicks: what reassignment sharpens."""
    time = clock(3)
    track = chirp(200, 3800, 3) + chirp(3600, 500, 3) + 0.5 * chirp(2000, 2000, 3, warble=60)
    track += 0.3 * np.sin(2 * np.pi * 600 * time) * fade(len(time), 0.3, 0.3)
    track *= 0.2
    track[RATE // 2::RATE] += 0.4
    return track


def surround() -> Signal:
    """Six channels in the order of a 5.1 WAV file, each with a sound of its own."""
    tracks = np.zeros((6, 6 * RATE))
    for index in range(8):
        add(tracks[index % 2], 0.2 + 0.6 * index, 0.3 * pluck(57 + 3 * index))
        add(tracks[4 + index % 2], 0.4 + 0.65 * index, 0.1 * chirp(4000 + 900 * index, 13000 - 700 * index, 0.5))
    add(tracks[2], 0.8, 0.3 * voice([(76, 1.4), (81, 1.2), (79, 1.8)]))
    add(tracks[3], 0.5, 0.5 * chirp(110, 35, 5))
    return tracks.T


def tone() -> Signal:
    """A sine through an amplifier that hums and bends it a little."""
    time = clock(4)
    sine = 0.5 * np.sin(2 * np.pi * 997 * time)
    noise = np.random.default_rng(3).normal(0, 2e-6, len(time)) + 1e-5 * np.sin(2 * np.pi * 50 * time)
    return np.asarray((sine + 2e-4 * sine**2 + 1e-3 * sine**3 + 2e-4 * sine**5) * fade(len(time), 0.2, 0.2) + noise)


def speaker() -> Signal:
    """Noise, and the same through a crossover with a gap, 12 ms away and with an echo 3 ms after that."""
    random = np.random.default_rng(4)
    noise = random.normal(0, 0.1, 8 * RATE)
    s = 1j * np.fft.rfftfreq(len(noise), 1 / RATE)

    def low_pass(corner: float) -> NDArray[np.complex128]:
        return np.asarray(1 / (1 + np.sqrt(2) * s / corner + (s / corner) ** 2))

    response = (s / 60) ** 2 * low_pass(60) * (low_pass(1200) ** 2 + ((s / 1800) ** 2 * low_pass(1800)) ** 2)
    paths = np.exp(-2 * np.pi * s * 0.012) + 0.35 * np.exp(-2 * np.pi * s * 0.015)
    heard = np.fft.irfft(np.fft.rfft(noise) * response * paths) + random.normal(0, 0.01, len(noise))
    return np.column_stack([noise, heard])


def radio() -> Signal:
    """The I and Q of a keyed carrier under the centre, and of a wavering and a drifting one above it."""
    time = clock(6)
    phases = glide(np.full(len(time), -9000.0)), glide(4000 + 900 * np.sin(9 * time)), glide(13000 - 500 * time)
    keyed = np.clip(20 * np.sin(7 * time) * np.sin(2.3 * time), 0, 1)
    signal = 0.3 * keyed * np.exp(1j * phases[0]) + 0.2 * np.exp(1j * phases[1]) + 0.03 * np.exp(1j * phases[2])
    noise = np.random.default_rng(5).normal(0, 0.01, (len(time), 2))
    return np.asarray(np.column_stack([signal.real, signal.imag]) + noise)


def write_wav(path: Path, samples: Signal) -> None:
    words = np.ascontiguousarray(np.rint(samples * (2**31 - 1)), dtype="<i4")
    with wave.open(str(path), "wb") as file:
        file.setnchannels(samples.size // len(samples))
        file.setsampwidth(4)
        file.setframerate(RATE)
        file.writeframes(words.tobytes())


def scene(width: int, height: int) -> Signal:
    """Overlapping planks at three angles behind a faint fence, through a soft lens and a noisy sensor."""
    random = np.random.default_rng(2)
    y, x = np.mgrid[:2 * height, :2 * width] / 2
    luma = np.full(x.shape, 0.5)
    for index in range(36):
        middle = complex(random.uniform(0, width), random.uniform(0, height))
        place = (x + 1j * y - middle) * np.exp(1j * [0.35, 1.15, 2.4][index % 3])
        luma[(abs(place.real) < 260) & (abs(place.imag) < random.uniform(2, 14))] = random.uniform(0.2, 0.8)
    luma += 0.05 * (np.sin(0.6 * x + 0.1 * y) > 0.7) * np.exp(-((x - width / 2)**2 + (y - height / 2)**2) / 60**2)
    lens = np.exp(-30 * (np.fft.fftfreq(2 * height, 1)[:, None] ** 2 + np.fft.rfftfreq(2 * width, 1) ** 2))
    return np.asarray(np.fft.irfft2(np.fft.rfft2(luma) * lens)[::2, ::2] + random.normal(0, 0.006, (height, width)))


def cover(width: int, height: int) -> Signal:
    """A sun going down behind hills, as rows of RGB."""
    y, x = np.mgrid[:height, :width] / height
    picture = np.stack([np.interp(y, [0, 0.6], ends) for ends in ([0.1, 0.85], [0.08, 0.3], [0.3, 0.4])], axis=-1)
    layers = [(0.17 - np.hypot(x - 1.2, y - 0.4), (1, 0.8, 0.5)),
              (y - 0.5 - 0.06 * np.sin(4 * x + 2), (0.3, 0.13, 0.33)),
              (y - 0.68 - 0.08 * np.sin(3 * x - 1), (0.12, 0.07, 0.2))]
    for depth, colour in layers:
        picture += np.clip(depth * height, 0, 1)[..., None] * (colour - picture)
    return picture


def write_all(folder: Path) -> None:
    for make in (song, sweeps, surround, tone, speaker, radio):
        write_wav(folder / f"{make.__name__}.wav", make())
    Image.fromarray(np.rint(255 * scene(640, 360)).astype(np.uint8)).save(folder / "scene.png")
    Image.fromarray(np.rint(255 * cover(640, 360)).astype(np.uint8)).save(folder / "cover.png")
