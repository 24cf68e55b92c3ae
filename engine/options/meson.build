core_sources += files(
  'facade.cpp',
  'limits.cpp',
  'option_set.cpp',
  'option_text.cpp',
  'parts.cpp',
  'presets.cpp',
  'resolve.cpp',
  'table.cpp',
)
