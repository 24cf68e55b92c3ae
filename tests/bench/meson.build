benchmarks = get_option('benchmarks').require(host_machine.system() == 'linux', error_message: 'needs Linux')
if not benchmarks.allowed()
  subdir_done()
endif

# Each rival is one file, built if its library is installed.
bench_sources = files('kfft.cpp', 'main.cpp', 'mkl.cpp', 'race.cpp', 'truth.cpp', '../support/exact_dft.cpp')
bench_dependencies = [core_dep, dependency('dl')]
bench_arguments = []

# Meson would remember a missing header after its package was installed, unless the text of the check differs.
afresh = '// ' + run_command('date', check: true).stdout()

opencl_loader = dependency('OpenCL', required: false)
rivals = {
  'av_tx.cpp': [dependency('libavutil', version: '>= 57.28', required: false)],
  'clfft.cpp': [opencl_loader, dependency('clFFT', required: false)],
  'cufft.cpp': [cpp.has_header('cufft.h', prefix: afresh, dependencies: cuda_toolkit_dep) ? cuda_toolkit_dep : dependency('', required: false)],
  'fftw.cpp': [
    dependency('fftw3', required: false),
    dependency('fftw3f', required: false),
    cpp.find_library('fftw3_threads', required: false),
    cpp.find_library('fftw3f_threads', required: false),
  ],
  'gst_fft.cpp': [dependency('gstreamer-fft-1.0', required: false)],
}
foreach source, libraries : rivals
  complete = true
  foreach library : libraries
    complete = complete and library.found()
  endforeach
  if complete
    bench_sources += files(source)
    bench_dependencies += libraries
  endif
endforeach

# VkFFT is one header of 30,000 lines that writes kernels. Optimising it would cost minutes and gain it nothing.
vkfft_rival = []
if opencl_loader.found() and cpp.has_header('vkFFT.h', prefix: afresh)
  vkfft_rival = static_library('vkfft-rival', 'vkfft.cpp',
    dependencies: opencl_loader,
    include_directories: [project_includes, include_directories('..')],
    override_options: ['optimization=0'],
  )
endif

long_double_fftw = dependency('fftw3l', required: false)
if long_double_fftw.found()
  bench_dependencies += long_double_fftw
  bench_arguments += '-DKFFT_HAVE_FFTWL'
endif

executable('kfft-feature-work', 'feature_work.cpp', dependencies: core_dep, include_directories: include_directories('..'))

executable('kfft-inverse-work', 'inverse_work.cpp', dependencies: core_dep, include_directories: include_directories('..'))

soxr = dependency('soxr', required: false)
executable('kfft-resampler-work', 'resampler_work.cpp',
  cpp_args: soxr.found() ? '-DKFFT_HAVE_SOXR' : [],
  dependencies: [core_dep, soxr],
  include_directories: include_directories('..'),
)

zita = cpp.find_library('zita-convolver', required: false)
executable('kfft-convolver-work', 'convolver_work.cpp',
  cpp_args: zita.found() ? '-DKFFT_HAVE_ZITA' : [],
  dependencies: [core_dep, zita],
  include_directories: include_directories('..'),
)

compare = executable('kfft-compare', bench_sources,
  cpp_args: bench_arguments,
  dependencies: bench_dependencies,
  link_whole: vkfft_rival,
  include_directories: include_directories('..'),
)
# Only that it runs and that all agree on the answer; no time is judged.
foreach mode : ['1d-double', '1d-real-float', '2d-real-float', 'rows-float', 'db']
  test('compare-' + mode, compare,
    args: ['--mode', mode, '--n', '96', '--rows', '12', '--cols', '20', '--reps', '1', '--json'],
    suite: 'bench',
  )
endforeach

if with_cuda
  executable('kfft-frame-work', 'frame_work.cpp', dependencies: render_dep, override_options: ['optimization=0'])
endif

if is_variable('kfft_plugin')
  executable('kfft-video-jobs', 'video_jobs.cpp',
    dependencies: [core_dep, gst_deps],
    include_directories: include_directories('..'),
  )
endif

subdir('gpu')
