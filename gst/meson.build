gst_deps = []
foreach name : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-audio-1.0', 'gstreamer-video-1.0']
  gst_deps += dependency(name, version: '>= 1.22', required: not meson.is_cross_build(), include_type: 'system')
  if not gst_deps[-1].found()
    warning('There is no ' + name + ' for the target, so only the engine is built')
    subdir_done()
  endif
endforeach

# What every element of ours can build on: properties, formats, caps and time.
gst_common_library = static_library('kfft-gst-common',
  files(
    'common/audio_format.cpp',
    'common/audio_runs.cpp',
    'common/cuda_memory.cpp',
    'common/fallible_memory.cpp',
    'common/luma_layout.cpp',
    'common/metas.cpp',
    'common/numbers_caps.cpp',
    'common/option_spec.cpp',
    'common/outlet.cpp',
    'common/picture_fallback.cpp',
    'common/pinned_memory.cpp',
    'common/properties.cpp',
    'common/report.cpp',
    'common/stream_driver.cpp',
    'common/tensor_shape.cpp',
    'common/timestamp_judge.cpp',
    'common/video_allocation.cpp',
    'common/video_format.cpp',
  ),
  dependencies: [core_dep, gst_deps],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
gst_common_dep = declare_dependency(link_with: gst_common_library, dependencies: [core_dep, gst_deps])

plugin_map = files('plugin.map')
plugin_link_arguments = cpp.get_supported_link_arguments(
  '-Wl,--version-script=' + meson.current_source_dir() / 'plugin.map',
)
plugin_folder = get_option('libdir') / 'gstreamer-1.0'

kfft_plugin = library('gstkfft',
  files(
    'filter/carried_tail.cpp',
    'filter/filter_driver.cpp',
    'filter/filter_elements.cpp',
    'filter/filter_stage.cpp',
    'inverse/inverse_caps.cpp',
    'inverse/inverse_element.cpp',
    'inverse/inverse_stage.cpp',
    'meter/meter_element.cpp',
    'meter/meter_messages.cpp',
    'plugin.cpp',
    'spectrum/audio_numbers.cpp',
    'spectrum/audio_pictures.cpp',
    'spectrum/negotiation.cpp',
    'spectrum/picture_writer.cpp',
    'spectrum/spectrum_element.cpp',
    'spectrum/video_results.cpp',
    'spectrum/video_stage.cpp',
    'videometer/video_messages.cpp',
    'videometer/video_meter_element.cpp',
  ),
  cpp_args: '-DKFFT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [gst_common_dep, render_dep, unwinder_dep],
  link_args: plugin_link_arguments,
  link_depends: plugin_map,
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  install_dir: plugin_folder,
)
plugin_build_folder = meson.current_build_dir()
meson.add_devenv({'GST_PLUGIN_PATH': plugin_build_folder}, method: 'prepend')

subdir('gl')
subdir('tool')

# A static plugin is linked into an application, which finds it as gstkfft or gstkfftgl.
if get_option('default_library') != 'shared'
  foreach plugin : [kfft_plugin] + (with_gl ? [kfftgl_plugin] : [])
    archive = get_option('default_library') == 'both' ? plugin.get_static_lib() : plugin
    meson.override_dependency(archive.name(), declare_dependency(link_with: archive, dependencies: gst_deps))
    import('pkgconfig').generate(archive,
      description: 'A GStreamer plugin of kfft, for static linking',
      install_dir: plugin_folder / 'pkgconfig',
    )
  endforeach
endif
