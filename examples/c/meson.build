if add_languages('c', native: false, required: get_option('examples'))
  example_programs += executable('kfft-c', 'main.c',
    dependencies: [kfft_draw_dep, meson.get_compiler('c').find_library('m', required: false)],
    override_options: ['c_std=c99', 'warning_level=3'],
  )
endif
