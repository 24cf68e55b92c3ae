pango_dep = dependency('pangocairo', required: get_option('legend'), include_type: 'system')

render_sources = files(
  'audio_painter.cpp',
  'audio_plan.cpp',
  'audio_view.cpp',
  'axis.cpp',
  'ballistics.cpp',
  'caption.cpp',
  'frame_profiles.cpp',
  'frequency_grid.cpp',
  'graph.cpp',
  'history.cpp',
  'layout.cpp',
  'legend.cpp',
  'level_views.cpp',
  'palette.cpp',
  'plain_source.cpp',
  'reassigned_source.cpp',
  'surface.cpp',
  'ticks.cpp',
  'time_views.cpp',
  'video_mapping.cpp',
  'video_painter.cpp',
  'video_view.cpp',
  pango_dep.found() ? 'text_pango.cpp' : 'text_none.cpp',
)

render_library = static_library('kfft-render', render_sources,
  cpp_pch: standard_headers,
  dependencies: [core_dep, pango_dep],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
render_dep = declare_dependency(link_with: render_library, dependencies: core_dep)
