audio_tests = executable('audio-tests',
  'analyser_test.cpp',
  'clip_test.cpp',
  'features_test.cpp',
  'measurement_test.cpp',
  'meter_test.cpp',
  'parts_test.cpp',
  'resampler_test.cpp',
  'transforms_test.cpp',
  dependencies: test_dep,
  override_options: test_options,
)
test('audio', audio_tests, protocol: 'gtest', suite: 'audio', timeout: 300)
