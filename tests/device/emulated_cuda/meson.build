# With this folder in LD_LIBRARY_PATH, a program finds these in place of NVIDIA's libraries.
emulated_cuda_folder = meson.current_build_dir()
emulator_settings = configure_file(
  input: 'build_settings.hpp.in',
  output: 'build_settings.hpp',
  configuration: {
    'compiler': cpp.cmd_array()[-1],
    'cache': emulated_cuda_folder / 'modules',
    'language': import('fs').read('kernel_entry.hpp') + import('fs').read('language.cuh'),
  },
)
emulated_driver = shared_library('cuda',
  'host_compiler.cpp', 'kernels.cpp', 'machine.cpp', 'memory.cpp', 'streams.cpp', 'unsupported.cpp',
  soversion: '1',
  dependencies: [cuda_toolkit_dep, dependency('dl')],
  override_options: ['optimization=1'],
)
emulated_cuda = [
  emulated_driver,
  shared_library('nvrtc', 'nvrtc.cpp', soversion: '13', dependencies: cuda_toolkit_dep, override_options: test_options),
  shared_library('nvcuvid', 'unsupported.cpp', soversion: '1'),
  shared_library('cufft', 'cufft.cpp', link_with: emulated_driver, dependencies: cuda_toolkit_dep),
]
alias_target('emulated-cuda', emulated_cuda)

# GStreamer's CUDA elements are in its registry only if there was a driver when it was made.
emulated_cuda_env = {
  'LD_LIBRARY_PATH': emulated_cuda_folder,
  'GST_REGISTRY': emulated_cuda_folder / 'registry.bin',
  'KFFT_CACHE_DIR': '',
  'KFFT_TEST_NEEDS_DEVICE': '1',
}

emulator_test = executable('emulator-test', 'emulator_test.cpp',
  dependencies: [gtest_dep, cuda_toolkit_dep],
  link_with: [emulated_cuda[0], emulated_cuda[1]],
  override_options: test_options,
)
test('the emulator', emulator_test, protocol: 'gtest', suite: 'device')

if is_variable('gpu_races')
  test('the GPU races on the emulator', gpu_races,
    args: ['--brief', '320x180'],
    env: emulated_cuda_env + {'OCL_ICD_VENDORS': emulated_cuda_folder},
    depends: emulated_cuda,
    suite: 'bench',
    timeout: 600,
  )
endif
