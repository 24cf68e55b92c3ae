gtest_dep = dependency('gtest', main: true, required: get_option('tests'))

if gtest_dep.found()
  test_dep = declare_dependency(dependencies: [gtest_dep, core_dep], include_directories: include_directories('.'))
  # Optimising test bodies costs more time than it saves.
  test_options = ['optimization=0']
  # Real media and other tools' results. Tests that read them skip when the folder is absent.
  shared_folder = meson.project_source_root() / '..' / 'shared'

  subdir('fft')
  subdir('analysis')
  if get_option('plugins')
    subdir('device')
    subdir('render')
    subdir('gst')
    subdir('gl')
    subdir('examples')
    subdir('fuzz')
  endif
  subdir('compat')
endif

if get_option('plugins')
  subdir('bench')
endif
