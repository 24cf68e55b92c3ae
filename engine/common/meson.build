core_sources += files(
  'frequency_scale.cpp',
  'windows.cpp',
)
