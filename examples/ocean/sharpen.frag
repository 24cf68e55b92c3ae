// Water moves in circles, which gathers it into sharp crests and flat troughs. This finds the water that has been
// shifted to each point, and writes its height, its two slopes and how far it is squeezed.

uniform sampler2D heights;
uniform sampler2D slopes;
uniform sampler2D shifts;
uniform float points_per_metre;

const float choppiness = 1.25;

/// GLES does not filter 32-bit floats.
vec2 between(sampler2D field, vec2 at) {
    ivec2 low = ivec2(floor(at));
    vec2 share = at - vec2(low);
    ivec4 corner = (ivec4(low, low + 1) + POINTS) % POINTS;
    return mix(mix(fetch(field, corner.xy).xy, fetch(field, corner.zy).xy, share.x),
               mix(fetch(field, corner.xw).xy, fetch(field, corner.zw).xy, share.x), share.y);
}

void main() {
    vec2 origin = vec2(here());
    for (int i = 0; i < 3; ++i)
        origin = vec2(here()) - choppiness * points_per_metre * between(shifts, origin);
    vec2 height = between(heights, origin);
    result = vec4(height.x, between(slopes, origin) / max(1.0 - choppiness * height.y, 0.35), height.y);
}
