core_sources += files(
  'backend_choice.cpp',
  'cpu/colourer.cpp',
  'cpu/correlator.cpp',
  'cpu/cpu_backend.cpp',
  'cpu/present.cpp',
  'cpu/row_pass.cpp',
  'motion.cpp',
  'profiles.cpp',
  'readout.cpp',
  'settings.cpp',
  'spectrum.cpp',
  'stripes.cpp',
  'video_inverse.cpp',
  'video_meter.cpp',
  'video_stream.cpp',
)
subdir('device')
