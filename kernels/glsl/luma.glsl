// Reads a video frame's luma from its textures.

uniform sampler2D frame;
uniform ivec2 frame_size;
uniform sampler2D column_weights;
uniform sampler2D row_weights;
/// The largest number that a channel stores.
uniform float full_scale;
/// What each step of each channel adds to luma.
uniform vec4 channel_weights;
#if MAY_BE_PLANAR
/// If planar, `frame` is red, and the three planes count as the channels.
uniform int planar;
uniform sampler2D green;
uniform sampler2D blue;
/// What each channel of a plane counts for in its word.
uniform vec4 place_values;
#endif

vec4 whole_numbers(vec4 texel) {
    return floor(texel * full_scale + 0.5);
}

vec4 stored(ivec2 at) {
    vec4 first = whole_numbers(fetch(frame, at));
#if MAY_BE_PLANAR
    if (planar != 0)
        return vec4(place_values * mat3x4(first, whole_numbers(fetch(green, at)), whole_numbers(fetch(blue, at))), 0.0);
#endif
    return first;
}

/// The mean is measured from one pixel's value, so that a flat frame comes out as exactly nothing.
vec4 middle_pixel() {
    return stored(frame_size / 2);
}

float luma_above(vec4 origin, ivec2 at) {
    return dot(stored(at) - origin, channel_weights);
}
