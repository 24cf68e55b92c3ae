# Each shader becomes a constant of its own name in shaders.hpp.
glsl_constant = 'inline constexpr std::string_view @0@ = R"glsl(@1@)glsl";\n'
glsl_constants = ''
foreach name : [
  'block_sums.frag',
  'centred.glsl',
  'colour.frag',
  'cover.vert',
  'from_frame.glsl',
  'from_lines.glsl',
  'from_plane.glsl',
  'from_real_rows.glsl',
  'gather_columns.frag',
  'half_plane.glsl',
  'line_value.glsl',
  'luma.glsl',
  'prelude.glsl',
  'smooth_power.frag',
  'stockham.frag',
  'to_plane.frag',
]
  glsl_constants += glsl_constant.format(name.split('.')[0], import('fs').read(name))
endforeach

glsl_header = files('shaders.hpp.in')
configure_file(
  input: glsl_header,
  output: 'shaders.hpp',
  configuration: {'namespace': 'kfft::gl::shaders', 'constants': glsl_constants},
)
