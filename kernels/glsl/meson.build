# Each shader becomes a constant of its own name in shaders.hpp.
glsl_constant = 'inline constexpr std::string_view @0@ = R"glsl(@1@)glsl";\n'
glsl_constants = ''
foreach name : [
  'block_sums.frag',
  'chirp.frag',
  'colour.frag',
  'cover.vert',
  'gather_columns.frag',
  'luma.glsl',
  'pair_rows.frag',
  'part_rows.frag',
  'prelude.glsl',
  'smooth_power.frag',
  'stockham.frag',
]
  glsl_constants += glsl_constant.format(name.split('.')[0], import('fs').read(name))
endforeach

glsl_header = files('shaders.hpp.in')
configure_file(
  input: glsl_header,
  output: 'shaders.hpp',
  configuration: {'namespace': 'kfft::gl::shaders', 'constants': glsl_constants},
)
