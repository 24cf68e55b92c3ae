// Goes in front of every fragment shader, after the version and the definitions.

#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
#endif

#ifdef OUTPUTS
out vec4 result[OUTPUTS];
#else
out vec4 result;
#endif

const float pi = 3.14159265358979;

ivec2 here() {
    return ivec2(gl_FragCoord.xy);
}

vec4 fetch(sampler2D from, ivec2 at) {
    return texelFetch(from, at, 0);
}

/// A table is a texture of one row.
vec4 entry(sampler2D table, int index) {
    return texelFetch(table, ivec2(index, 0), 0);
}

/// A table that may be longer than a texture's side has rows of 1024.
vec4 long_entry(sampler2D table, int index) {
    return texelFetch(table, ivec2(index & 1023, index >> 10), 0);
}

/// Many GPUs have no integer divider. The half keeps this exact for numbers far beyond any texture's size.
int quotient(int a, int b) {
    return int((float(a) + 0.5) * (1.0 / float(b)));
}

/// Where a point of a line lies. The direction is (1, 0) for rows and (0, 1) for columns.
ivec2 place(ivec2 direction, int index, int line) {
    return index * direction + line * direction.yx;
}

// A complex number is a vec2, and a vec4 is two of them.

vec2 conjugate(vec2 a) {
    return vec2(a.x, -a.y);
}

vec4 conjugate(vec4 a) {
    return vec4(a.x, -a.y, a.z, -a.w);
}

vec4 times_i(vec4 a) {
    return vec4(-a.y, a.x, -a.w, a.z);
}

vec2 times(vec2 a, vec2 b) {
    return a * b.x + vec2(-a.y, a.x) * b.y;
}

vec4 times(vec4 a, vec2 b) {
    return a * b.x + times_i(a) * b.y;
}
