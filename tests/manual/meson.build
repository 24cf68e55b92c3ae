figures_test = executable('figures-test', 'figures_test.cpp', dependencies: test_dep, override_options: test_options)
test('figures', figures_test, protocol: 'gtest', suite: 'manual',
  env: {'KFFT_DOCS': meson.project_source_root() / 'docs'})
