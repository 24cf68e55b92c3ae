// Goes in front of every fragment shader, after the version and the definitions.

#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
#endif

out vec4 result;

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

vec2 conjugate(vec2 a) {
    return vec2(a.x, -a.y);
}

vec2 times(vec2 a, vec2 b) {
    return a * b.x + vec2(-a.y, a.x) * b.y;
}

/// Two complex numbers, each times b.
vec4 times(vec4 a, vec2 b) {
    return vec4(times(a.xy, b), times(a.zw, b));
}
