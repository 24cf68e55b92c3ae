gpu_races = executable('kfft-gpu-races', ['kfft.cpp', 'main.cpp'] + (with_cuda ? ['cufft.cpp'] : []),
  cpp_args: with_cuda ? ['-DRACES_CUFFT'] : [],
  dependencies: render_dep,
  include_directories: include_directories('../..'),
  override_options: ['optimization=1'],
)
