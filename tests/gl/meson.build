if not get_variable('with_gl', false)
  subdir_done()
endif

shader_tests = executable('shader-tests', 'shader_test.cpp', 'traffic_test.cpp',
  cpp_args: '-DKFFT_WITH_OCEAN=@0@'.format(with_ocean.to_int()),
  link_with: [exact_dft] + (with_ocean ? [sea_library] : []),
  dependencies: [test_dep, shader_fft_dep],
  override_options: test_options,
)

foreach api : ['opengl3', 'gles2']
  # The tests' frames are small, so llvmpipe's optimiser costs more time than it saves.
  gl_test_env = {'GST_GL_API': api, 'GALLIVM_PERF': 'nopt', 'KFFT_OCEAN': with_ocean ? ocean.full_path() : ''}
  test('shaders on ' + api, shader_tests,
    depends: kfftgl_plugin, env: gst_test_env + gl_test_env, protocol: 'gtest', suite: 'gl', timeout: 600,
  )
  # Properties, errors and threads are the same code on both, so only the stricter API gets all the pipelines.
  chosen = api == 'gles2' ? {} : {'PYTEST_ADDOPTS': '-k "picture_equals or colours or every_format or footage or ocean_moves or many_starts"'}
  python_tests += {'suite': 'gl', 'name': 'pipelines on ' + api, 'env': gl_test_env + chosen, 'depends': with_ocean ? ocean : []}
endforeach
