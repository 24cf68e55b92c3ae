// One Stockham pass in gather form, with one fragment for each output.
//
// The pass joins RADIX transforms into one of length n, `stride` times over, with n * stride = N. For output x,
// start = x mod stride, j = x / stride and k = j mod (n / RADIX), and the result is the sum over t < RADIX of
//     w[t j stride mod N] * in[start + (RADIX k + t) stride].
// At radix 2 that is p + w[k stride] q where j = k, and otherwise p - w[k stride] q, since w[i + N/2] = -w[i].
//
// With PAIRED, a texel holds the values of two transforms.

#if PAIRED
#define VALUE vec4
#else
#define VALUE vec2
#endif

uniform sampler2D source;
/// w[i] = e^(-2 pi sqrt(-1) i / N).
uniform sampler2D twiddles;
/// (1, 0) transforms the rows, and (0, 1) the columns.
uniform ivec2 direction;
uniform int points;
uniform int stride;
/// 1 forward and -1 for the inverse.
uniform float turn;
uniform float scale;

/// Many GPUs have no integer divider. The half keeps this exact for numbers far beyond any texture's size.
int quotient(int a, int b) {
    return int((float(a) + 0.5) * (1.0 / float(b)));
}

void main() {
    int x = here().x * direction.x + here().y * direction.y;
    int j = quotient(x, stride);
    int start = x - j * stride;
    int part = quotient(points, stride * RADIX);
    int k = j - quotient(j, part) * part;

    ivec2 at = here() + (start + RADIX * k * stride - x) * direction;
    VALUE sum = VALUE(fetch(source, at));
    int angle = 0;
    for (int t = 1; t < RADIX; ++t) {
        at += stride * direction;
        angle += j * stride;
        angle -= angle >= points ? points : 0;
        sum += times(VALUE(fetch(source, at)), entry(twiddles, angle).xy * vec2(1.0, turn));
    }
    result = (sum * scale).xyxy;
#if PAIRED
    result.zw = sum.zw * scale;
#endif
}
