# The package has no extension module, so one wheel serves every Python.
import('python').find_installation(pure: true).install_sources(
  'kfft/__init__.py',
  'kfft/_arrays.py',
  'kfft/_audio.py',
  'kfft/_drawing.py',
  'kfft/_images.py',
  'kfft/_inverse.py',
  'kfft/_library.py',
  'kfft/_options.py',
  'kfft/_spectrum.py',
  'kfft/py.typed',
  subdir: 'kfft',
)
