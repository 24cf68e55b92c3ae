core_sources += files(
  'feature_steps.cpp',
  'level_store.cpp',
  'levelled_clip.cpp',
)
