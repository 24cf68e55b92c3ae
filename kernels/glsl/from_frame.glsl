// A source: a video frame's windowed luma. Two real rows make one complex row, so a line is four. Follows luma.glsl.

#if REMOVE_MEAN
/// The top of the tree of sums, and what makes a mean of it.
uniform sampler2D total;
uniform float mean_scale;
#else
uniform float black;
#endif

vec4 origin;
float offset;
ivec4 rows;
vec4 weights;

void begin_line(int line) {
#if REMOVE_MEAN
    origin = middle_pixel();
    offset = entry(total, 0).x * mean_scale;
#else
    origin = vec4(0.0);
    offset = black;
#endif
    for (int i = 0; i < 4; ++i) {
        rows[i] = min(4 * line + i, frame_size.y - 1);
        weights[i] = 4 * line + i < frame_size.y ? entry(row_weights, rows[i]).x : 0.0;
    }
}

vec4 source(int index, int line) {
    vec4 luma = vec4(luma_above(origin, ivec2(index, rows.x)), luma_above(origin, ivec2(index, rows.y)),
                     luma_above(origin, ivec2(index, rows.z)), luma_above(origin, ivec2(index, rows.w)));
    return (luma - offset) * (weights * entry(column_weights, index).x);
}
