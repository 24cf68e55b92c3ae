tool_deps = [
  dependency('CLI11', version: '>= 2.1', required: get_option('command'), include_type: 'system'),
  dependency('nlohmann_json', required: get_option('command'), include_type: 'system'),
  dependency('libpng', required: get_option('command'), include_type: 'system'),
  dependency('gstreamer-app-1.0', required: get_option('command'), include_type: 'system'),
  dependency('gstreamer-pbutils-1.0', required: get_option('command'), include_type: 'system'),
]
foreach needed : tool_deps
  if not needed.found()
    subdir_done()
  endif
endforeach

# Only the PNG writer has loops over pixels. The rest hands buffers on, and compiles in half the time unoptimised.
png_writer = static_library('kfft-png', 'files/png_writer.cpp', dependencies: [core_dep, tool_deps])

# It links the plugin as a library, so it needs no GST_PLUGIN_PATH and cannot pick up another version.
plugin_from_programs = []
foreach step : get_option('bindir').split('/')
  plugin_from_programs += '..'
endforeach
kfft_command = executable('kfft',
  files(
    'call/arguments.cpp',
    'call/documents.cpp',
    'call/interface.cpp',
    'call/parser.cpp',
    'files/batch.cpp',
    'files/console.cpp',
    'files/output_file.cpp',
    'files/tasks.cpp',
    'files/text.cpp',
    'main.cpp',
    'media/decoder.cpp',
    'media/file_layout.cpp',
    'media/pipeline.cpp',
    'media/readers.cpp',
    'media/steady_sound.cpp',
    'verbs/devices.cpp',
    'verbs/draw.cpp',
    'verbs/live.cpp',
    'verbs/live_view.cpp',
    'verbs/measure.cpp',
    'verbs/numbers.cpp',
    'verbs/video.cpp',
  ),
  cpp_args: '-DKFFT_VERSION="@0@"'.format(meson.project_version()),
  cpp_pch: standard_headers,
  override_options: ['optimization=0'],
  dependencies: [gst_common_dep, render_dep, tool_deps],
  link_with: [png_writer, kfft_plugin],
  install: true,
  install_rpath: '$ORIGIN' / '/'.join(plugin_from_programs) / plugin_folder,
)

command_documents = []
if meson.can_run_host_binaries()
  command_documents += custom_target('kfft.1',
    command: [kfft_command, '--man-page'],
    capture: true,
    output: 'kfft.1',
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  subdir('completion')
endif
