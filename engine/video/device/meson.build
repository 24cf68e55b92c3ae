core_sources += files(
  'comparison.cpp',
  'device_backend.cpp',
  'device_rows.cpp',
  'device_spectrum.cpp',
  'fused_frames.cpp',
  'general_frames.cpp',
  'half_spectrum.cpp',
  'measures.cpp',
  'timeline.cpp',
  'trial.cpp',
)
core_sources += configure_file(input: 'video_kernels.cpp.in', output: 'video_kernels.cpp', configuration: device_kernel_text)
