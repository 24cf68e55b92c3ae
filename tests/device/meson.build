device_test = executable('device-test',
  ['driver_test.cpp', 'frame_test.cpp', 'fused_test.cpp', 'operations_test.cpp', 'queue_test.cpp',
    'spectrum_order_test.cpp', 'spoilt_kernel_test.cpp', 'transform_test.cpp']
    + (with_cuda ? ['cuda_build_test.cpp'] : []),
  dependencies: test_dep,
  link_with: exact_dft,
  override_options: test_options,
)
test('device', device_test, protocol: 'gtest', suite: 'device', timeout: 600)

if with_opencl
  # The element's tests use this too: see faulty_driver.hpp.
  faulty_driver = shared_library('OpenCL-faulty', 'faulty_driver.cpp',
    dependencies: dependency('dl'),
    include_directories: include_directories('..'),
  )
  fault_test = executable('fault-test', 'audio_batch_test.cpp', 'fault_test.cpp',
    dependencies: test_dep,
    link_with: faulty_driver,
    override_options: test_options,
  )
  test('faults', fault_test, protocol: 'gtest', suite: 'device', timeout: 600)
endif

# These load a library ahead of the test, where a sanitizer's own must come.
if get_option('b_sanitize') == 'none'
  if with_opencl and find_program('oclgrind', required: false).found()
    # Oclgrind 21.10 crashes when it follows uninitialised values through vectors of 16.
    foreach name, options : {'opencl': ['--uninitialized'], 'opencl_cramped_gpu': ['--uninitialized'], 'opencl_cramped_cpu': []}
      # Oclgrind counts as a GPU, so with its own settings it runs the fused kernels.
      chosen = ['Brief/*'] + (name != 'opencl' ? ['Small/Operations.APage*', 'Small/Operations.Means*'] : [
        'Small/Fused.*', 'Small/Frames.Every*', 'Small/Frames.APixel*', 'Small/Drivers.*',
        'Small/Operations.APage*', 'Small/Operations.Means*', 'Small/Operations.Correlation*', 'Small/Operations.Restored*',
      ])
      test('oclgrind-' + name, find_program('under_oclgrind.sh'),
        args: [options, device_test, '--gtest_filter=' + ('/' + name + ':').join(chosen) + '/' + name],
        env: {'KFFT_TEST_NEEDS_DEVICE': '1', 'KFFT_CACHE_DIR': ''},
        suite: 'device',
        timeout: 600,
      )
    endforeach
    test('spoilt-kernels', find_program('oclgrind'),
      args: [device_test, '--gtest_filter=Trial/*/opencl'],
      env: {'KFFT_TEST_NEEDS_DEVICE': '1', 'KFFT_CACHE_DIR': ''},
      suite: 'device',
      timeout: 600,
    )
  endif

  if with_opencl
    python_tests += {
      'suite': 'device',
      'name': 'pipelines',
      'env': {'KFFT_FAULTY_DRIVER': faulty_driver.full_path()},
      'depends': faulty_driver,
    }
  endif

  if with_cuda and cuda_toolkit_dep.found()
    subdir('emulated_cuda')
    python_tests += {
      'suite': 'pipelines',
      'name': 'cuda',
      'folder': 'pipelines/cuda',
      'env': emulated_cuda_env,
      'depends': emulated_cuda,
    }
    python_tests += {
      'suite': 'pipelines',
      'name': 'video meter on emulated cuda',
      'folder': 'pipelines/videometer',
      'env': emulated_cuda_env + {'PYTEST_ADDOPTS': '-k cuda'},
      'depends': emulated_cuda,
    }
    foreach seed : ['0', '1']
      test('emulated-cuda-' + seed, device_test,
        args: '--gtest_filter=Small/*/cuda*' + (seed == '0' ? ':Large/LargeFused.*/cuda' : ''),
        env: emulated_cuda_env + {'KFFT_EMULATOR_SEED': seed, 'KFFT_EMULATOR_DEVICES': '2'},
        depends: emulated_cuda,
        protocol: 'gtest',
        suite: 'device',
        timeout: 600,
      )
    endforeach
  endif
endif
