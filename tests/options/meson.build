options_tests = executable('options-tests',
  'jobs_test.cpp',
  'option_set_test.cpp',
  dependencies: [test_dep, render_dep],
  override_options: test_options,
)
test('options', options_tests, protocol: 'gtest', suite: 'options', timeout: 300)

options_page = executable('options-page', '../../docs/options_page.cpp', dependencies: core_dep, override_options: test_options)
test('options page', options_page, args: ['--check', files('../../docs/options.md')], suite: 'manual')
