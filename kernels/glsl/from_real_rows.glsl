// A source: the columns of the half spectra of real rows, which were transformed in pairs. Follows line_value.glsl.

uniform int width;

ivec4 columns;

void begin_line(int line) {
    ivec2 own = min(2 * line + ivec2(0, 1), width / 2);
    columns = ivec4(own, own.x == 0 ? 0 : width - own.x, own.y == 0 ? 0 : width - own.y);
}

vec2 pair_value(int column, int row) {
    vec4 both = line_value(column, row >> 2);
    return (row & 2) == 0 ? both.xy : both.zw;
}

vec4 source(int row, int line) {
    vec4 bins = vec4(pair_value(columns.x, row), pair_value(columns.y, row));
    vec4 mirrors = conjugate(vec4(pair_value(columns.z, row), pair_value(columns.w, row)));
    return 0.5 * ((row & 1) == 0 ? bins + mirrors : times_i(mirrors - bins));
}
