# Programs that were linked against the release ask for libkfft.so.0.
assert(meson.project_version().startswith('0.'), 'A new major version renames the library, which released programs then miss')

released_programs = []
foreach name, headers : {'released': '0.1.0/include', 'todays': '../../engine/include'}
  released_programs += executable('with-@0@-headers'.format(name), 'released_program.cpp',
    include_directories: headers,
    link_with: libkfft,
    override_options: test_options,
  )
endforeach
test('released program', find_program('same_interface.sh'), args: released_programs, suite: 'compat', timeout: 120)

python_tests += {'suite': 'compat', 'name': 'released elements'}
