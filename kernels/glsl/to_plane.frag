// Writes a transform's result with a complex number in each texel. Follows line_value.glsl.

/// For the real and the imaginary part.
uniform vec4 scale;

void main() {
    ivec2 at = lines_direction.x == 1 ? here() : here().yx;
    vec4 both = line_value(at.x, at.y >> 1);
    result = ((at.y & 1) == 0 ? both.xyxy : both.zwzw) * scale;
}
