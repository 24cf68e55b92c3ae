project('kfft', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
project_includes = include_directories('.', 'engine', 'engine/include')

subdir('kernels')
subdir('engine')
if get_option('plugins')
  subdir('gst')
endif

# Inside another project, these are built only on request.
standalone = not meson.is_subproject()
if get_option('plugins') and (standalone or get_option('examples').enabled())
  subdir('examples')
endif
if standalone or get_option('tests').enabled() or get_option('benchmarks').enabled()
  subdir('tests')
endif
