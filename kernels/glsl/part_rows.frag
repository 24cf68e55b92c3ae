// Parts the transform of a pair of real rows into the half spectrum of each.

uniform sampler2D pairs;
uniform int width;

void main() {
    ivec2 at = here();
    vec2 bin = fetch(pairs, ivec2(at.x, at.y >> 1)).xy;
    vec2 mirror = conjugate(fetch(pairs, ivec2(at.x == 0 ? 0 : width - at.x, at.y >> 1)).xy);
    result = vec4(0.5 * ((at.y & 1) == 0 ? bin + mirror : conjugate((bin - mirror).yx)), 0.0, 0.0);
}
