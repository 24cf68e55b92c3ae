with_ocean = get_variable('with_gl', false) and get_option('examples').allowed()
if not with_ocean
  subdir_done()
endif

ocean_constants = ''
foreach name : ['advance.frag', 'sharpen.frag', 'sky.glsl', 'water.frag']
  ocean_constants += glsl_constant.format(name.split('.')[0], import('fs').read(name))
endforeach
configure_file(
  input: glsl_header,
  output: 'shaders.hpp',
  configuration: {'namespace': 'ocean::shaders', 'constants': ocean_constants},
)

sea_library = static_library('sea', 'sea.cpp', dependencies: shader_fft_dep)
ocean = executable('kfft-ocean', 'main.cpp', link_with: sea_library, dependencies: shader_fft_dep)
