core_sources += files(
  'analysers.cpp',
  'filters.cpp',
  'formats.cpp',
  'handle.cpp',
  'inverse.cpp',
  'meter.cpp',
  'options.cpp',
  'plan.cpp',
  'resampler.cpp',
  'video.cpp',
)
core_sources += configure_file(input: 'version.cpp.in', output: 'version.cpp',
  configuration: {'version': meson.project_version()},
)
