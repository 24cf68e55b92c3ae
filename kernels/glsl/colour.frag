// Gives each pixel the colour of the highest power, or of the middle phase, among its rows.

uniform sampler2D values;
/// The first row and the count of rows for each row of the picture.
uniform sampler2D ranges;
uniform sampler2D palette;
/// The value at the palette's first colour, in dB or radians.
uniform float low;
uniform float steps_per_unit;
uniform float power_floor;

void main() {
    ivec2 range = ivec2(entry(ranges, here().y).xy);
#if PHASE
    float value = fetch(values, ivec2(here().x, range.x + range.y / 2)).x;
#else
    const float decibels_per_doubling = 3.01029996;
    float highest = power_floor;
    for (int row = range.x; row < range.x + range.y; ++row)
        highest = max(highest, fetch(values, ivec2(here().x, row)).x);
    float value = decibels_per_doubling * log2(highest);
#endif
    result = entry(palette, int(clamp((value - low) * steps_per_unit + 0.5, 0.0, 255.0)));
}
