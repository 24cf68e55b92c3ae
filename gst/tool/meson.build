tool_deps = [
  dependency('CLI11', version: '>= 2.1', required: get_option('command'), include_type: 'system'),
  dependency('nlohmann_json', required: get_option('command'), include_type: 'system'),
  dependency('libpng', required: get_option('command'), include_type: 'system'),
  dependency('gstreamer-app-1.0', required: get_option('command'), include_type: 'system'),
]
# Those of FFmpeg 5.1. Nothing but the command links them.
foreach name, version : {'avformat': '59.27', 'avcodec': '59.37', 'avutil': '57.28', 'swresample': '4.7', 'swscale': '6.7'}
  tool_deps += dependency('lib' + name, version: '>= ' + version, required: get_option('command'), include_type: 'system')
endforeach
foreach needed : tool_deps
  if not needed.found()
    subdir_done()
  endif
endforeach

x11_dep = dependency('x11', required: false, include_type: 'system')

# These run for each packet or pixel. The rest hands blocks on, and compiles in half the time unoptimised.
inner_loops = static_library('kfft-command-loops',
  files(
    'files/png_writer.cpp',
    'media/flac_checksum.cpp',
    'media/frame_queue.cpp',
    'media/media_file.cpp',
    'media/orientation.cpp',
    'media/raw_reader.cpp',
    'media/sound_reader.cpp',
    'media/sound_stream.cpp',
    'media/sound_writer.cpp',
    'media/steady_sound.cpp',
    'media/stream_decoder.cpp',
  ),
  dependencies: [gst_common_dep, tool_deps],
)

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
    'files/file_bytes.cpp',
    'files/marks.cpp',
    'files/mp4_finish.cpp',
    'files/output_file.cpp',
    'files/tasks.cpp',
    'files/text.cpp',
    'main.cpp',
    'media/container_probe.cpp',
    'media/demuxer.cpp',
    'media/frame_pixels.cpp',
    'media/frame_reader.cpp',
    'media/input.cpp',
    'media/libav.cpp',
    'media/raw_layout.cpp',
    'media/sigmf.cpp',
    'media/sound_tags.cpp',
    'media/still_probe.cpp',
    'media/stream_facts.cpp',
    'verbs/devices.cpp',
    'verbs/draw.cpp',
    'verbs/filter.cpp',
    'verbs/live.cpp',
    'verbs/live_view.cpp',
    'verbs/measure.cpp',
    'verbs/numbers.cpp',
    'verbs/pipeline.cpp',
    'verbs/raw_media.cpp',
    'verbs/video.cpp',
  ),
  cpp_args: ['-DKFFT_VERSION="@0@"'.format(meson.project_version()), x11_dep.found() ? '-DKFFT_HAS_X11' : []],
  override_options: ['optimization=0'],
  dependencies: [gst_common_dep, render_dep, tool_deps, x11_dep],
  link_with: [inner_loops, kfft_plugin],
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
