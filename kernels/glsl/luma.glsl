// Reads a frame's luma from the texture of its first plane.

uniform sampler2D frame;
uniform ivec2 frame_size;
uniform sampler2D column_weights;
uniform sampler2D row_weights;
/// The largest number that a channel stores.
uniform float full_scale;
/// What each step of each channel adds to luma.
uniform vec4 channel_weights;

vec4 stored(ivec2 at) {
    return floor(fetch(frame, at) * full_scale + 0.5);
}

/// The mean is measured from one pixel's value, so that a flat frame comes out as exactly nothing.
vec4 middle_pixel() {
    return stored(frame_size / 2);
}

float luma_above(vec4 origin, ivec2 at) {
    return dot(stored(at) - origin, channel_weights);
}

float window_at(ivec2 at) {
    return entry(column_weights, at.x).x * entry(row_weights, at.y).x;
}
