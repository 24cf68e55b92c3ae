// A source: a texture with a complex number in each texel.

uniform sampler2D plane;
uniform ivec2 plane_direction;
uniform int last_line;
/// 1, or -1 to conjugate.
uniform float turn;

void begin_line(int line) {}

vec4 source(int index, int line) {
    return vec4(fetch(plane, place(plane_direction, index, 2 * line)).xy,
                fetch(plane, place(plane_direction, index, min(2 * line + 1, last_line))).xy) *
           vec2(1.0, turn).xyxy;
}
