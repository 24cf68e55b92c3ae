// Blends each bin's power into that of the frames before.

uniform sampler2D bins;
uniform sampler2D earlier;
uniform float keep;

void main() {
    vec2 bin = fetch(bins, here()).xy;
    float power = dot(bin, bin);
    result = vec4(keep > 0.0 ? keep * fetch(earlier, here()).x + (1.0 - keep) * power : power);
}
