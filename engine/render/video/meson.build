render_sources += files(
  'video_mapping.cpp',
  'video_painter.cpp',
  'video_view.cpp',
)
