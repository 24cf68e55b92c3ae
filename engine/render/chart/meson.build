render_sources += files(
  'axis.cpp',
  'caption.cpp',
  'frequency_grid.cpp',
  'graph.cpp',
  'layout.cpp',
  'legend.cpp',
  'palette.cpp',
  'picture.cpp',
  'surface.cpp',
  'ticks.cpp',
  pango_dep.found() ? 'text_pango.cpp' : 'text_none.cpp',
)
