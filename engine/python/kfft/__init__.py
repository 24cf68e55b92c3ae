"""Fast spectra of sound and images, as numbers or as pictures.

    s = kfft.spectrum(samples, rate, preset="whisper")    # s.values, s.times, s.frequencies
    stream = kfft.Analyser(rate, channels=2)              # stream.push(block), stream.finish()
    kfft.spectrum_2d(image)
    kfft.inverse(kfft.spectrum(samples, rate, unit="complex"))
    kfft.draw(samples, rate, size=(1280, 720))            # RGBA pixels

Options are keywords, which each function's help lists. Bad input raises `kfft.Error`. The work is done without the GIL.
"""

from ._audio import Analyser, spectrum
from ._drawing import can_draw_legend, draw, draw_2d
from ._images import spectrum_2d
from ._inverse import inverse
from ._library import Error, core
from ._options import Option, options
from ._spectrum import Spectrum

__all__ = ["Analyser", "Error", "Option", "Spectrum", "can_draw_legend", "draw", "draw_2d", "inverse", "options",
           "spectrum", "spectrum_2d"]
__version__: str = core.kfft_version().decode()
del core

# Pickles and tracebacks then name no private module.
Error.__module__ = Spectrum.__module__ = __name__
