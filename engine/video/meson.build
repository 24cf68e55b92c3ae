core_sources += files(
  'frame_analyser.cpp',
  'frame_profiles.cpp',
  'frame_synthesiser.cpp',
  'spectrum.cpp',
  'video_analyser.cpp',
)
