"""Fast spectra of sound and images, as numbers or as pictures.

    s = kfft.spectrum(samples, rate)                      # s.values, s.times, s.frequencies
    f = kfft.features(clips, rate, "whisper")             # f.values, f.lengths
    stream = kfft.Analyser(rate, channels=2)              # stream.push(block), stream.finish()
    kfft.spectrum_2d(image)
    kfft.inverse(kfft.spectrum(samples, rate, unit="complex"))
    kfft.draw(samples, rate, size=(1280, 720))            # RGBA pixels
    kfft.measure(samples, rate), kfft.measure_frames(images)
    kfft.resample(samples, rate, 16000)
    kfft.convolve(samples, response), kfft.denoise(samples, rate, noise)
    kfft.fft.rfft(x)                                      # as scipy.fft

Options are keywords, which each function's help lists. Bad input raises `kfft.Error`. The work is done without the GIL.
"""

from . import fft
from ._audio import Analyser, spectrum
from ._drawing import can_draw_legend, draw, draw_2d
from ._features import Features, features
from ._filters import convolve, denoise
from ._images import spectrum_2d
from ._inverse import inverse
from ._library import Error, core
from ._meters import measure, measure_frames
from ._options import Option, options
from ._resample import resample
from ._spectrum import Spectrum

__all__ = ["Analyser", "Error", "Features", "Option", "Spectrum", "can_draw_legend", "convolve", "denoise", "draw",
           "draw_2d", "features", "fft", "inverse", "measure", "measure_frames", "options", "resample", "spectrum",
           "spectrum_2d"]
__version__: str = core.kfft_version().decode()
del core

# Pickles and tracebacks then name no private module.
Error.__module__ = Features.__module__ = Spectrum.__module__ = __name__
