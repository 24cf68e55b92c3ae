pango_dep = dependency('pangocairo', required: get_option('legend'), include_type: 'system')

render_sources = []
subdir('chart')
subdir('audio')
subdir('video')

render_library = static_library('kfft-render', render_sources,
  cpp_pch: standard_headers,
  dependencies: [core_dep, pango_dep],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
render_dep = declare_dependency(link_with: render_library, dependencies: core_dep)
