if not is_variable('kfft_plugin')
  subdir_done()
endif

gst_plugins = [kfft_plugin] + (with_gl ? [kfftgl_plugin] : [])

# The plugins just built, with a registry of their own so that the user's stays as it is.
gst_test_env = environment({
  'GST_PLUGIN_PATH': plugin_build_folder,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_DEBUG': 'fatal-criticals',
  # Without these caches, the heap's size tells what is really held.
  'G_SLICE': 'always-malloc',
  'GLIBC_TUNABLES': 'glibc.malloc.tcache_count=0',
  'GST_GL_PLATFORM': 'egl',
  'GST_GL_WINDOW': 'egl-device',
  'KFFT_SHARED': shared_folder,
  'PYTHONDONTWRITEBYTECODE': '1',
})

harness_dep = dependency('gstreamer-check-1.0', required: get_option('tests'), include_type: 'system')
if harness_dep.found()
  harness_library = static_library('harness', 'harness.cpp',
    dependencies: [test_dep, gst_deps, harness_dep],
    override_options: test_options,
  )
  element_tests = {
    'elements': ['meter_test.cpp', 'model_test.cpp', 'numbers_test.cpp', 'picture_test.cpp', 'stream_test.cpp', 'timing_test.cpp'],
    'host': ['host_test.cpp', '../support/count_allocations.cpp'],
    'threads': ['thread_test.cpp'],
  }
  foreach name, sources : element_tests
    test(name,
      executable(name + '-test', sources,
        dependencies: [test_dep, gst_deps, harness_dep],
        link_with: harness_library,
        override_options: test_options,
      ),
      depends: gst_plugins, env: gst_test_env, protocol: 'gtest', suite: 'gst', timeout: 600,
    )
  endforeach
endif

# Python cannot load a sanitized plugin unaided; .ci/check-sanitizers runs these tests its own way.
if get_option('b_sanitize') != 'none'
  gst_python = dependency('', required: false)
  subdir_done()
endif

foreach candidate : ['/usr/bin/python3', 'python3']
  gst_python = import('python').find_installation(candidate, modules: ['gi', 'numpy', 'pytest', 'scipy'], required: false)
  if gst_python.found()
    test('numbers against other tools', gst_python,
      args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
      depends: gst_plugins, env: gst_test_env, suite: 'gst', timeout: 600,
    )
    break
  endif
endforeach
