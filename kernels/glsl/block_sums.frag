// One level of a tree of sums: of the windowed luma with FROM_FRAME, and else of the level before. Follows luma.glsl.

uniform sampler2D sums;
uniform ivec2 size;

void main() {
#if FROM_FRAME
    vec4 origin = middle_pixel();
#endif
    ivec2 first = here() * BLOCK;
    ivec2 end = min(first + BLOCK, size);
    float sum = 0.0;
    for (int y = first.y; y < end.y; ++y) {
        float row = 0.0;
        for (int x = first.x; x < end.x; ++x) {
#if FROM_FRAME
            row += luma_above(origin, ivec2(x, y)) * window_at(ivec2(x, y));
#else
            row += fetch(sums, ivec2(x, y)).x;
#endif
        }
        sum += row;
    }
    result = vec4(sum);
}
