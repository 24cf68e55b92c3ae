core_sources += files(
  'analysis.cpp',
  'backend_choice.cpp',
  'cpu/correlator.cpp',
  'cpu/cpu_backend.cpp',
  'cpu/present.cpp',
  'cpu/row_pass.cpp',
  'motion.cpp',
  'profiles.cpp',
  'readout.cpp',
  'settings.cpp',
  'spectrum.cpp',
  'video_analyser.cpp',
  'video_inverse.cpp',
  'video_meter.cpp',
  'video_stream.cpp',
)
subdir('device')
