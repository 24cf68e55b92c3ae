# An application of its own, outside kfft's build. It takes kfft from pkg-config, or else from subprojects/kfft.wrap.
project('application', 'c', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=release'])

kfft = dependency('kfft', fallback: 'kfft')
executable('engine', '../engine/main.cpp', dependencies: kfft)

maths = meson.get_compiler('c').find_library('m', required: false)
executable('drawing', '../c/main.c', dependencies: [dependency('kfft-draw'), maths], link_language: 'cpp')

# This exists where kfft was built with -Ddefault_library=static.
plugin = dependency('gstkfft', required: false)
if plugin.found()
  executable('static-plugin', 'static_plugin.c', dependencies: plugin, link_language: 'cpp')
endif
