video_tests = executable('video-tests',
  'analyser_test.cpp',
  'inverse_test.cpp',
  'operations_test.cpp',
  'stream_test.cpp',
  dependencies: test_dep,
  override_options: test_options,
)
test('video', video_tests, protocol: 'gtest', suite: 'video', timeout: 300)
