// The three products of Bluestein's algorithm. A texel holds the two halves of the convolution, in xy and zw.

uniform sampler2D source;
uniform sampler2D factors;
uniform ivec2 direction;
uniform int points;
/// 0 splits a line into the halves and pads it, 1 filters them, and 2 joins them.
uniform int stage;
/// 1 forward. With -1 the input and the output are conjugated, which gives the inverse.
uniform float turn;
uniform float scale;

void main() {
    int x = here().x * direction.x + here().y * direction.y;
    vec4 value = fetch(source, here() - max(x - points + 1, 0) * direction);
    if (stage == 0)
        value = x < points ? value.xyxy * vec4(1.0, turn, 1.0, turn) : vec4(0.0);
    vec4 factor = entry(factors, x);
    result = vec4(times(value.xy, factor.xy), times(value.zw, factor.zw));
    if (stage == 2)
        result.xy = (result.xy + result.zw) * vec2(scale, scale * turn);
}
