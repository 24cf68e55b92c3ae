device_test = executable('device-test', 'transform_test.cpp', 'frame_test.cpp',
  dependencies: test_dep,
  override_options: test_options,
)
test('device', device_test, protocol: 'gtest', suite: 'device', timeout: 600)
