# The reference is optimised even though tests are not: it does nearly all the arithmetic.
exact_dft = static_library('exact-dft', '../support/exact_dft.cpp', include_directories: include_directories('..'))

fft_tests = executable('fft-tests', 'accuracy_test.cpp', 'engine_test.cpp', 'window_test.cpp',
  '../support/count_allocations.cpp',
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
