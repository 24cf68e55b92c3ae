// Blends each bin's power into that of the frames before. Follows half_plane.glsl.

uniform sampler2D earlier;
uniform float keep;

void main() {
    vec2 bin = bin_at(here());
    float power = dot(bin, bin);
    result = vec4(keep > 0.0 ? keep * fetch(earlier, here()).x + (1.0 - keep) * power : power);
}
