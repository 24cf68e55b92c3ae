process_tests = executable('process-tests', 'process_test.cpp',
  link_whole: count_allocations,
  dependencies: [test_dep, render_dep],
  override_options: test_options,
)
test('process', process_tests, protocol: 'gtest', suite: 'hosts', timeout: 600)

if not is_variable('kfft_plugin') or get_option('b_sanitize') != 'none'
  subdir_done()
endif

host_parts = [shared_module('library-user', 'library_user.cpp', name_prefix: '', dependencies: kfft_dep), libkfft_draw]
# A host in C++ would have libstdc++ loaded from the start.
if add_languages('c', native: false, required: get_option('tests'))
  host_parts += [
    executable('loader', 'loader.c', dependencies: dependency('dl')),
    shared_module('c-player', 'c_player.c', name_prefix: '', dependencies: gst_deps),
  ]
endif
python_tests += {'suite': 'hosts', 'depends': host_parts}
