// Gives each column of a much reduced picture the highest power of its bins, row by row. Follows centred.glsl.

uniform sampler2D column_ranges;

void main() {
    result = vec4(highest_in(ivec2(entry(column_ranges, here().x).xy), here().y));
}
