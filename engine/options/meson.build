core_sources += files(
  'presets.cpp',
  'resolve.cpp',
)
