core_sources += files(
  'aligned_buffer.cpp',
  'array_fft.cpp',
  'column_fft.cpp',
  'cost_model.cpp',
  'cpu_provider.cpp',
  'fused_windows.cpp',
  'instruction_set.cpp',
  'line_fft.cpp',
  'parallel.cpp',
  'real_fft.cpp',
  'real_inverse.cpp',
  'vector_math.cpp',
)
# GCC 12 packs pairs of pointers into vectors through the stack, which stalls every short transform.
core_arguments += cpp.get_supported_arguments('-fno-tree-slp-vectorize')
core_arguments += simd_targets.has_key('avx512') ? [] : ['-DKFFT_WITHOUT_AVX512']
core_dependencies += dependency('openmp', required: get_option('openmp'))
