# Against the shared libraries, as users link them. UBSan looks up types that those hide from each other.
c_library = get_option('b_sanitize') == 'none' ? kfft_draw_dep : render_dep
c_tests = executable('c-tests', 'c_test.cpp', 'filter_test.cpp', 'plan_test.cpp',
  dependencies: [gtest_dep, c_library],
  override_options: test_options,
)
test('c', c_tests, protocol: 'gtest', suite: 'c', timeout: 300)
