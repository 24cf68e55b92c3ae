render_sources += files(
  'audio_display.cpp',
  'audio_painter.cpp',
  'audio_view.cpp',
  'ballistics.cpp',
  'display_plan.cpp',
  'history.cpp',
  'level_views.cpp',
  'time_views.cpp',
)
