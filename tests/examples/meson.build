if example_programs.length() > 0
  python_tests += {
    'suite': 'examples',
    'depends': [example_programs, libkfft],
    'workdir': meson.project_build_root() / 'examples',
    'env': get_variable('python_package_env', {}),
  }
endif
