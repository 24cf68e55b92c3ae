pango_dep = dependency('pangocairo', required: get_option('legend'), include_type: 'system')

render_sources = files('c_painters.cpp')
subdir('chart')
subdir('audio')
subdir('video')

render_library = static_library('kfft-render', render_sources,
  dependencies: [core_dep, pango_dep],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
render_dep = declare_dependency(link_with: render_library, dependencies: core_dep)

# Drawing is a library of its own, so that libkfft needs no Pango. It calls into kfft::detail, which is why the two
# must come from one build.
libkfft_draw = library('kfft-draw',
  objects: render_library.extract_all_objects(recursive: false),
  link_with: libkfft,
  dependencies: [pango_dep, unwinder_dep],
  kwargs: library_settings,
)
kfft_draw_dep = declare_dependency(link_with: libkfft_draw, dependencies: kfft_dep)
meson.override_dependency('kfft-draw', kfft_draw_dep)
