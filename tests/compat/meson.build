released_program = executable('released-program', 'released_program.cpp',
  dependencies: kfft_dep,
  override_options: test_options,
)
test('released program', released_program, suite: 'compat', timeout: 120)

python_tests += {'suite': 'compat', 'name': 'released elements'}
