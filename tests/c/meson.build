# Against the shared libraries, as users link them.
c_tests = executable('c-tests', 'c_test.cpp', dependencies: [gtest_dep, kfft_draw_dep], override_options: test_options)
test('c', c_tests, protocol: 'gtest', suite: 'c', timeout: 300)
