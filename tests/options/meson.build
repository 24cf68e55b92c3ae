options_tests = executable('options-tests',
  'resolve_test.cpp',
  dependencies: test_dep,
  override_options: test_options,
)
test('options', options_tests, protocol: 'gtest', suite: 'options', timeout: 300)
