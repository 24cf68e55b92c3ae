// Reads a video frame's unshifted half spectrum. Follows line_value.glsl.

vec2 bin_at(ivec2 at) {
    vec4 both = line_value(at.y, at.x >> 1);
    return (at.x & 1) == 0 ? both.xy : both.zw;
}
