if example_programs.length() > 0
  python_tests += {'suite': 'examples', 'depends': example_programs, 'workdir': meson.project_build_root() / 'examples'}
endif
