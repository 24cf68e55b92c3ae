render_sources += files(
  'audio_display.cpp',
  'audio_painter.cpp',
  'audio_view.cpp',
  'ballistics.cpp',
  'clip_options.cpp',
  'dc_mask.cpp',
  'display_plan.cpp',
  'level_page.cpp',
  'level_views.cpp',
  'live_range.cpp',
  'time_views.cpp',
)
