core_sources += files(
  'aligned_buffer.cpp',
  'column_fft.cpp',
  'cost_model.cpp',
  'cpu_provider.cpp',
  'frame.cpp',
  'instruction_set.cpp',
  'line_fft.cpp',
  'parallel.cpp',
  'real_line.cpp',
  'vector_math.cpp',
)
core_dependencies += dependency('openmp', required: get_option('openmp'))
