render_tests = executable('render-tests',
  'audio_painter_test.cpp',
  'audio_pictures_test.cpp',
  'audio_views_test.cpp',
  'legend_test.cpp',
  'page_test.cpp',
  'transform_pictures_test.cpp',
  'video_pictures_test.cpp',
  dependencies: [test_dep, render_dep],
  override_options: test_options,
)
test('render', render_tests, protocol: 'gtest', suite: 'render', timeout: 600)
