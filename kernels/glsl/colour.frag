// Gives each pixel the colour of the highest power, or of the middle phase, among its bins. Follows centred.glsl.

/// The first bin and the count of bins for each column and each row of the picture, unless it is BIN_FOR_PIXEL.
uniform sampler2D column_ranges;
uniform sampler2D row_ranges;
/// With GATHERED, what gather_columns.frag wrote.
uniform sampler2D gathered;
uniform sampler2D palette;
/// The value at the palette's first colour, in dB or radians.
uniform float low;
uniform float steps_per_unit;
uniform float power_floor;

float shown() {
#if BIN_FOR_PIXEL
    return centred(here().x, here().y);
#else
    ivec2 columns = ivec2(entry(column_ranges, here().x).xy);
    ivec2 rows = ivec2(entry(row_ranges, here().y).xy);
#if PHASE
    return centred(columns.x + columns.y / 2, rows.x + rows.y / 2);
#else
    float highest = 0.0;
    for (int row = rows.x; row < rows.x + rows.y; ++row)
#if GATHERED
        highest = max(highest, fetch(gathered, ivec2(here().x, row)).x);
#else
        highest = max(highest, highest_in(columns, row));
#endif
    return highest;
#endif
#endif
}

void main() {
#if PHASE
    float value = shown();
#else
    const float decibels_per_doubling = 3.01029996;
    float value = decibels_per_doubling * log2(max(shown(), power_floor));
#endif
    result = entry(palette, int(clamp((value - low) * steps_per_unit + 0.5, 0.0, 255.0)));
}
