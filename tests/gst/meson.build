harness_dep = dependency('gstreamer-check-1.0', required: get_option('tests'), include_type: 'system')
if not harness_dep.found()
  subdir_done()
endif

harness_library = static_library('harness', 'harness.cpp',
  dependencies: [test_dep, gst_deps, harness_dep],
  override_options: test_options,
)

element_tests = {
  'common': [
    'common/meta_test.cpp',
    'common/model_test.cpp',
    'common/property_test.cpp',
    'common/stream_test.cpp',
    'common/timestamp_test.cpp',
    'common/timing_test.cpp',
  ],
  'filter': ['filter/filter_test.cpp'],
  'meter': [
    'meter/meter_test.cpp',
    'meter/video_meter_test.cpp',
  ],
  'spectrum': [
    'spectrum/in_flight_test.cpp',
    'spectrum/numbers_test.cpp',
    'spectrum/picture_test.cpp',
  ],
  # These two have programs of their own: one replaces operator new, and the other also runs under TSan.
  'host': ['common/host_test.cpp'],
  'threads': ['common/thread_test.cpp'],
}
foreach name, sources : element_tests
  test(name,
    executable(name + '-test', sources,
      dependencies: [test_dep, gst_common_dep, harness_dep],
      link_with: harness_library,
      link_whole: name == 'host' ? count_allocations : [],
      override_options: test_options,
    ),
    depends: gst_plugins, env: gst_test_env, protocol: 'gtest', suite: 'gst', timeout: 600,
  )
endforeach
