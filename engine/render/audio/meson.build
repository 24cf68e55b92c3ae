render_sources += files(
  'audio_painter.cpp',
  'audio_plan.cpp',
  'audio_view.cpp',
  'ballistics.cpp',
  'history.cpp',
  'level_views.cpp',
  'plain_source.cpp',
  'reassigned_source.cpp',
  'time_views.cpp',
)
