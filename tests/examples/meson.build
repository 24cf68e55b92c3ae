if is_variable('gst_python') and gst_python.found() and get_variable('example_programs', []).length() > 0
  test('examples', gst_python,
    args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
    depends: [kfft_plugin, example_programs], env: gst_test_env, suite: 'examples', timeout: 600,
    workdir: meson.project_build_root() / 'examples',
  )
endif
