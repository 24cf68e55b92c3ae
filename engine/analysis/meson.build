core_sources += files(
  'audio_analyser.cpp',
  'band_map.cpp',
  'frame_analyser.cpp',
  'framer.cpp',
  'frequency_scale.cpp',
  'presets.cpp',
  'resolve.cpp',
  'sample_converter.cpp',
  'unit_scale.cpp',
  'window_stream.cpp',
  'windows.cpp',
)
