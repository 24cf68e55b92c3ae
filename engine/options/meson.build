core_sources += files(
  'audio_parts.cpp',
  'feature_parts.cpp',
  'input_parts.cpp',
  'limits.cpp',
  'option_info.cpp',
  'option_set.cpp',
  'option_text.cpp',
  'parts.cpp',
  'presets.cpp',
  'table.cpp',
)
