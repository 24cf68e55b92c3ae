# Each folder adds to these three lists.
core_sources = []
core_dependencies = [dependency('threads')]
core_arguments = []

# Line numbers for a sanitizer's reports. The kernels go without, so that a compiler cache can serve them.
if get_option('b_sanitize') != 'none' and not get_option('debug')
  core_dependencies += declare_dependency(compile_args: '-g1')
endif

# Every library that is installed or loaded into a host depends on this; unwinder.cpp says why. 32-bit Arm resumes
# inside libstdc++ and needs no help, and a sanitizer would add destructors to the code that runs them.
unwinder_dep = declare_dependency()
if host_machine.system() == 'linux' and host_machine.cpu_family() != 'arm' and get_option('b_sanitize') == 'none'
  unwinder_dep = declare_dependency(
    sources: files('unwinder.cpp'),
    link_args: ['-Wl,--wrap=__gxx_personality_v0', '-Wl,--wrap=_Unwind_Resume'],
    dependencies: dependency('dl'),
  )
endif

subdir('fft')
subdir('common')
subdir('options')
subdir('audio')
subdir('video')
subdir('c')

# The plugins and the tests link this archive, so they reach its internals and need no libkfft.so at run time.
core_library = static_library('kfft-core', core_sources,
  cpp_args: core_arguments,
  include_directories: project_includes,
  dependencies: core_dependencies,
  link_whole: simd_libraries,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
core_dep = declare_dependency(
  link_with: core_library,
  include_directories: project_includes,
  dependencies: core_dependencies,
)

# A wheel holds no symbolic links, headers or pkg-config files. With no version in their names, its libraries also stay
# apart from installed ones in the same process.
for_wheel = get_option('wheel')
library_settings = {'install': true} + (for_wheel ? {} : {'soversion': '1'})

libkfft = library('kfft',
  link_whole: core_library,
  dependencies: [core_dependencies, unwinder_dep],
  kwargs: library_settings,
)
kfft_dep = declare_dependency(link_with: libkfft, include_directories: include_directories('include'))
meson.override_dependency('kfft', kfft_dep)

subdir('render')

if for_wheel
  subdir('python')
else
  install_subdir('include/kfft', install_dir: get_option('includedir'))
  pkgconfig = import('pkgconfig')
  pkgconfig.generate(libkfft, description: 'Fast Fourier transforms and spectrum analysis')
  pkgconfig.generate(libkfft_draw, description: 'Spectrograms as pictures', libraries: libkfft)
endif
