// Windows a frame, and makes each two of its real rows into one complex row. Follows luma.glsl.

#if REMOVE_MEAN
/// The top of the tree of sums, and what makes a mean of it.
uniform sampler2D total;
uniform float mean_scale;
#else
uniform float black;
#endif

void main() {
#if REMOVE_MEAN
    vec4 origin = middle_pixel();
    float offset = entry(total, 0).x * mean_scale;
#else
    vec4 origin = vec4(0.0);
    float offset = black;
#endif
    ivec2 upper = here() * ivec2(1, 2);
    ivec2 lower = min(upper + ivec2(0, 1), frame_size - 1);
    result = vec4((luma_above(origin, upper) - offset) * window_at(upper),
                  lower == upper ? 0.0 : (luma_above(origin, lower) - offset) * window_at(lower), 0.0, 0.0);
}
