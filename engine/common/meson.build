core_sources += files(
  'figures.cpp',
  'frequency_scale.cpp',
  'warnings.cpp',
  'windows.cpp',
)
