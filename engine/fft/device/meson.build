core_sources += files(
  'build_cache.cpp',
  'device.cpp',
  'device_provider.cpp',
  'device_windows.cpp',
  'drivers.cpp',
  'fused_layout.cpp',
  'fused_plan.cpp',
  'host_guard.cpp',
  'kernel_set.cpp',
  'known_answer.cpp',
  'line_plan.cpp',
  'line_tables.cpp',
  'transform_plan.cpp',
)
core_sources += configure_file(input: 'kernel_text.cpp.in', output: 'kernel_text.cpp', configuration: device_kernel_text)
core_dependencies += dependency('dl')

# Drivers are loaded at run time. OpenCL needs only its headers to build, and CUDA nothing.
with_opencl = cpp.has_header('CL/cl.h', required: get_option('opencl'))
if with_opencl
  core_sources += files('opencl_device.cpp', 'opencl_queue.cpp')
  core_arguments += '-DKFFT_WITH_OPENCL'
endif

with_cuda = get_option('cuda').allowed()
if with_cuda
  core_sources += files('cuda_compiler.cpp', 'cuda_device.cpp', 'cuda_queue.cpp')
  core_arguments += '-DKFFT_WITH_CUDA'
endif

# Only the tests and the benchmark build against the toolkit.
cuda_toolkit = '/usr/local/cuda'
cuda_toolkit_dep = dependency('', required: false)
if with_cuda and not meson.is_cross_build() and import('fs').exists(cuda_toolkit / 'include' / 'nvrtc.h')
  cuda_toolkit_dep = declare_dependency(compile_args: ['-isystem', cuda_toolkit / 'include'])
endif
