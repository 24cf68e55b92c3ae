// Centres the half plane, and gives each column of the picture the highest power or the middle phase of its bins.
// The rows follow in a pass of their own, so that no fragment loops over more than one side of a frame.

/// Complex bins, or with SMOOTHED their power.
uniform sampler2D half_plane;
uniform ivec2 frame_size;
/// The first bin and the count of bins for each column.
uniform sampler2D ranges;

/// A bin left of DC is the conjugate of its mirror image.
vec2 centred(int column) {
    ivec2 at = ivec2(column, here().y) - frame_size / 2;
    bool mirrored = at.x < 0;
    at = mirrored ? -at : at;
    vec2 bin = fetch(half_plane, ivec2(at.x, at.y < 0 ? at.y + frame_size.y : at.y)).xy;
    return mirrored ? conjugate(bin) : bin;
}

void main() {
    ivec2 range = ivec2(entry(ranges, here().x).xy);
#if PHASE
    vec2 bin = centred(range.x + range.y / 2);
    // GLSL leaves atan(0, 0) undefined.
    result = vec4(bin == vec2(0.0) ? 0.0 : atan(bin.y, bin.x));
#else
    float highest = 0.0;
    for (int column = range.x; column < range.x + range.y; ++column) {
        vec2 bin = centred(column);
        highest = max(highest, SMOOTHED == 1 ? bin.x : dot(bin, bin));
    }
    result = vec4(highest);
#endif
}
