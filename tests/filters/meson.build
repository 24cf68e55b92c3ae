filter_tests = executable('filter-tests',
  'convolver_test.cpp',
  'denoiser_test.cpp',
  dependencies: test_dep,
  link_whole: count_allocations,
  override_options: test_options,
)
test('filters', filter_tests, protocol: 'gtest', suite: 'filters', timeout: 300)
