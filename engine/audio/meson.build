core_sources += files(
  'audio_analyser.cpp',
  'audio_synthesiser.cpp',
  'band_map.cpp',
  'framer.cpp',
  'level_meter.cpp',
  'sample_converter.cpp',
  'spectrum_summary.cpp',
  'unit_scale.cpp',
  'window_stream.cpp',
)
