// A source: the result of a transform along the same axis. Follows line_value.glsl.

void begin_line(int line) {}

vec4 source(int index, int line) {
    return line_value(index, line);
}
