core_sources += files(
  'frequency_scale.cpp',
  'inverse_transform.cpp',
  'windows.cpp',
)
