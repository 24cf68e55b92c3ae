// One level of a tree of sums: of the windowed luma with FROM_FRAME, which follows luma.glsl, or of the level before.

uniform sampler2D sums;
uniform ivec2 size;

void main() {
    ivec2 first = here() * BLOCK;
    float across[BLOCK];
    for (int x = 0; x < BLOCK; ++x)
        across[x] = first.x + x < size.x ? 1.0 : 0.0;
#if FROM_FRAME
    vec4 origin = middle_pixel();
    for (int x = 0; x < BLOCK; ++x)
        across[x] *= entry(column_weights, min(first.x + x, size.x - 1)).x;
#endif

    float sum = 0.0;
    for (int y = first.y; y < min(first.y + BLOCK, size.y); ++y) {
        float row = 0.0;
        for (int x = 0; x < BLOCK; ++x) {
            ivec2 at = ivec2(min(first.x + x, size.x - 1), y);
#if FROM_FRAME
            row += luma_above(origin, at) * across[x];
#else
            row += fetch(sums, at).x * across[x];
#endif
        }
#if FROM_FRAME
        row *= entry(row_weights, y).x;
#endif
        sum += row;
    }
    result = vec4(sum);
}
