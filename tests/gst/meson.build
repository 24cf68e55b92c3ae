if not is_variable('kfft_plugin')
  subdir_done()
endif

# The plugin just built, with a registry of its own so that the user's stays as it is.
gst_test_env = environment({
  'GST_PLUGIN_PATH': plugin_build_folder,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_DEBUG': 'fatal-criticals',
  'KFFT_SHARED': shared_folder,
  'PYTHONDONTWRITEBYTECODE': '1',
})

harness_dep = dependency('gstreamer-check-1.0', required: get_option('tests'), include_type: 'system')
if harness_dep.found()
  test('elements',
    executable('element_test',
      'harness.cpp', 'meter_test.cpp', 'numbers_test.cpp', 'picture_test.cpp', 'stream_test.cpp',
      dependencies: [test_dep, gst_deps, harness_dep],
      override_options: test_options,
    ),
    depends: kfft_plugin, env: gst_test_env, protocol: 'gtest', suite: 'gst', timeout: 600,
  )
endif

foreach candidate : ['/usr/bin/python3', 'python3']
  gst_python = import('python').find_installation(candidate, modules: ['gi', 'numpy', 'pytest', 'scipy'], required: false)
  if gst_python.found()
    test('numbers against other tools', gst_python,
      args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
      depends: kfft_plugin, env: gst_test_env, suite: 'gst', timeout: 600,
    )
    break
  endif
endforeach
