test('analysis', executable('analysis_test', 'analysis_test.cpp', dependencies: test_dep, override_options: test_options),
  protocol: 'gtest', suite: 'analysis', timeout: 300,
)
