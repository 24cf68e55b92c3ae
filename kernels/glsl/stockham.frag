// One Stockham pass of radix r = gathers × OUTPUTS, on two lines at once.
//
// The pass joins r transforms of `done` points into one. A fragment reads all r inputs of a butterfly, and writes
// OUTPUTS of its results, each to a layer of its own; `gathers` fragments share a butterfly. With span = gathers × done,
// the fragment at x = h span + j writes point (h OUTPUTS + m) span + j to layer m, as the sum over t < r of
//     e^(-2 pi i t m / OUTPUTS) e^(-2 pi i t j / (r done)) in[h done + j mod done + t stride].
//
// A FIRST pass follows a source, which defines begin_line(line) and source(index, line). Any other follows
// line_value.glsl, for its uniforms. roots[k] = e^(-2 pi i k / OUTPUTS) is defined in front.

uniform ivec2 direction;
uniform int done;
/// The line's length over r.
uniform int stride;
#if TWIDDLED
uniform int gathers;
/// The second factor above, at column j, two values of t to a row.
uniform sampler2D twiddles;
#else
const int gathers = 1;
#endif
#if CHIRPED
/// Bluestein's first product, which also pads the line with zeros.
uniform sampler2D chirp;
uniform int points;
#endif

vec4 folded[OUTPUTS];

/// Results m and OUTPUTS - m share all their products, which the compiler sees.
vec4 butterfly(int m) {
    int turn = min(m, OUTPUTS - m);
    vec4 even = folded[0];
    vec4 odd = vec4(0.0);
    for (int s = 1; 2 * s < OUTPUTS; ++s) {
        even += (folded[s] + folded[OUTPUTS - s]) * roots[s * turn % OUTPUTS].x;
        odd += (folded[s] - folded[OUTPUTS - s]) * roots[s * turn % OUTPUTS].y;
    }
    if (OUTPUTS % 2 == 0)
        even += (m & 1) == 0 ? folded[OUTPUTS / 2] : -folded[OUTPUTS / 2];
    return m == turn ? even + times_i(odd) : even - times_i(odd);
}

void main() {
    int x = here().x * direction.x + here().y * direction.y;
    int line = here().x * direction.y + here().y * direction.x;
    int h = quotient(x, gathers * done);
    int j = x - h * gathers * done;
#if FIRST
    begin_line(line);
    int index = h;
#else
    // All the inputs lie in one layer of the pass before, evenly spaced.
    int k = j - quotient(j, done) * done;
    int layer = quotient(k, lines_span);
    ivec2 at = place(direction, (h - layer) * lines_span + k, line);
    ivec2 advance = quotient(stride, done) * lines_span * direction;
#endif

    for (int s = 0; s < OUTPUTS; ++s)
        folded[s] = vec4(0.0);
    for (int gather = 0; gather < gathers; ++gather) {
        vec4 factors = vec4(0.0);
        for (int s = 0; s < OUTPUTS; ++s) {
#if CHIRPED
            vec4 value = index < points ? times(source(index, line), long_entry(chirp, index).xy) : vec4(0.0);
            index += stride;
#elif FIRST
            vec4 value = source(index, line);
            index += stride;
#else
            vec4 value = texelFetch(lines, ivec3(at, layer), 0);
            at += advance;
#endif
#if TWIDDLED
            factors = (s & 1) == 0 ? fetch(twiddles, ivec2(j, gather * ((OUTPUTS + 1) / 2) + s / 2)) : factors.zwxy;
            value = times(value, factors.xy);
#endif
            folded[s] += value;
        }
    }
    // GLES takes only constants as the index of an output, so the host writes this out.
    WRITE_RESULTS
}
