fft_tests = executable('fft-tests', 'accuracy_test.cpp', 'engine_test.cpp', 'window_test.cpp',
  link_whole: count_allocations,
  link_with: exact_dft,
  dependencies: test_dep,
  override_options: ['optimization=1'],
)
if meson.is_cross_build()
  # An emulator is slow, so the largest sizes are left out.
  test('cpu', fft_tests, args: '--gtest_filter=-*/opencl:*/cuda:*/software:*LargeSizes*:*ThreadCount*', protocol: 'gtest', suite: 'fft', timeout: 1800)
  subdir_done()
endif

test('cpu', fft_tests, args: '--gtest_filter=-*/opencl:*/cuda', protocol: 'gtest', suite: 'fft', timeout: 600)
test('devices', fft_tests, args: '--gtest_filter=*/opencl:*/cuda', protocol: 'gtest', suite: 'fft', timeout: 1200)
