if get_option('default_library') == 'static'
  subdir_done()
endif

python_package_env = {
  'PYTHONPATH': meson.project_source_root() / 'engine/python',
  'LD_LIBRARY_PATH': '@0@/engine:@0@/engine/render'.format(meson.project_build_root()),
}
python_tests += {'suite': 'python', 'depends': [libkfft, libkfft_draw], 'env': python_package_env}
