race_opencl = dependency('OpenCL', required: false)
if get_option('examples').allowed() and with_opencl and race_opencl.found() and cpp.has_header('CL/opencl.hpp')
  dft_race = executable('dft_race', 'main.cpp', dependencies: [kfft_dep, race_opencl])
  test('dft_race', import('python').find_installation(),
    args: [files('../../tests/device/check_dft_race.py'), dft_race],
    suite: 'examples',
    timeout: 600,
  )
endif
