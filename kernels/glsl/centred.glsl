// Reads the centred spectrum: its power, which may be SMOOTHED, or its PHASE. Follows half_plane.glsl.

uniform ivec2 frame_size;
uniform sampler2D smoothed_power;

/// A bin left of DC is the conjugate of its mirror image.
float centred(int column, int row) {
    ivec2 at = ivec2(column, row) - frame_size / 2;
    bool mirrored = at.x < 0;
    at = mirrored ? -at : at;
    at.y += at.y < 0 ? frame_size.y : 0;
#if PHASE
    vec2 bin = mirrored ? conjugate(bin_at(at)) : bin_at(at);
    // GLSL leaves atan(0, 0) undefined, and the sign of a zero too.
    float phase = bin.y == 0.0 ? (bin.x < 0.0 ? pi : 0.0) : atan(bin.y, bin.x);
    return phase <= -pi ? pi : phase;
#elif SMOOTHED
    return fetch(smoothed_power, at).x;
#else
    vec2 bin = bin_at(at);
    return dot(bin, bin);
#endif
}

/// A range is its first bin and its count.
float highest_in(ivec2 columns, int row) {
    float highest = 0.0;
    for (int column = columns.x; column < columns.x + columns.y; ++column)
        highest = max(highest, centred(column, row));
    return highest;
}
