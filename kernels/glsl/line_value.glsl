// Reads what the last pass of a transform wrote.

uniform sampler2DArray lines;
uniform ivec2 lines_direction;
/// How many neighbouring points lie in one layer.
uniform int lines_span;
#if CONVOLVED
uniform sampler2D line_factors;
#endif

/// A point of the transforms numbered 2 line and 2 line + 1.
vec4 line_value(int index, int line) {
    int layer = quotient(index, lines_span);
    vec4 value = texelFetch(lines, ivec3(place(lines_direction, index - layer * lines_span, line), layer), 0);
#if CONVOLVED
    // Both transforms of Bluestein's convolution are forward ones, each followed by this.
    return times(conjugate(value), long_entry(line_factors, index).xy);
#else
    return value;
#endif
}
