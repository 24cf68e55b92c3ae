render_sources += files(
  'video_average.cpp',
  'video_mapping.cpp',
  'video_overview.cpp',
  'video_painter.cpp',
  'video_view.cpp',
  'view_stack.cpp',
)
