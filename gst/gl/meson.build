gst_gl_dep = dependency('gstreamer-gl-1.0', version: '>= 1.22', required: get_option('gl'), include_type: 'system')
# GStreamer's table of GL functions needs the system's GL headers, though no GL library.
with_gl = gst_gl_dep.found() and cpp.has_header_symbol('gst/gl/gstglfuncs.h', 'GL_RGBA32F',
  dependencies: gst_gl_dep,
  required: get_option('gl'),
)
if not with_gl
  subdir_done()
endif

shader_fft_library = static_library('kfft-shader-fft',
  files(
    'device.cpp',
    'frame_spectrum.cpp',
    'frame_textures.cpp',
    'line_fft.cpp',
    'pass_plan.cpp',
    'plane_fft.cpp',
    'shader_backend.cpp',
    'texture.cpp',
  ),
  dependencies: [render_dep, gst_gl_dep],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
shader_fft_dep = declare_dependency(link_with: shader_fft_library, dependencies: [render_dep, gst_gl_dep])

kfftgl_plugin = library('gstkfftgl',
  files('plugin.cpp', 'texture_stage.cpp'),
  cpp_args: '-DKFFT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [shader_fft_dep, gst_common_dep, unwinder_dep],
  link_args: plugin_link_arguments,
  link_depends: plugin_map,
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  install_dir: plugin_folder,
)
