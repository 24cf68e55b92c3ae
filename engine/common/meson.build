core_sources += files(
  'frequency_scale.cpp',
  'warnings.cpp',
  'windows.cpp',
)
