// An afternoon sky, in linear light. y is up, and the camera looks along z.

const vec3 to_sun = normalize(vec3(0.34, 0.24, 0.9));
const vec3 sunlight = vec3(1.0, 0.86, 0.66);

vec3 clear_sky(vec3 ray) {
    float up = max(ray.y, 0.0);
    vec3 colour = mix(vec3(0.05, 0.15, 0.42), vec3(0.2, 0.4, 0.75), exp(-3.5 * up));
    colour = mix(colour, vec3(0.68, 0.76, 0.84), exp(-13.0 * up));
    float from_sun = 1.0 - dot(ray, to_sun);
    return colour + sunlight * (0.22 * exp(-14.0 * from_sun) + 0.7 * exp(-220.0 * from_sun));
}

float lattice(ivec2 at) {
    uint bits = uint(at.x + 4096) * 0x9e3779b1u ^ uint(at.y + 4096) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float((bits ^ bits >> 13) & 0xffffu) / 65535.0;
}

float smooth_noise(vec2 at) {
    ivec2 low = ivec2(floor(at));
    vec2 share = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(lattice(low), lattice(low + ivec2(1, 0)), share.x),
               mix(lattice(low + ivec2(0, 1)), lattice(low + ivec2(1, 1)), share.x), share.y);
}

/// From 0 to 1, with detail at many sizes.
float billows(vec2 at) {
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.01; weight *= 0.5) {
        sum += weight * smooth_noise(at);
        at = mat2(1.7, 1.2, -1.2, 1.7) * at + 7.3;
    }
    return sum;
}

vec3 sky(vec3 ray) {
    float from_sun = 1.0 - dot(ray, to_sun);
    vec3 colour = clear_sky(ray) + sunlight * (30.0 * exp(-25000.0 * from_sun) + 1.5 * exp(-2500.0 * from_sun));
    float depth = billows(ray.xz / (max(ray.y, 0.0) + 0.09) * vec2(0.9, 1.2) + vec2(3.0, 11.0));
    vec3 cloud = mix(vec3(1.05, 1.02, 1.0), vec3(0.5, 0.56, 0.68), smoothstep(0.56, 0.8, depth));
    cloud += sunlight * exp(-30.0 * from_sun);
    return mix(colour, cloud, 0.9 * smoothstep(0.5, 0.68, depth) * smoothstep(0.0, 0.09, ray.y));
}
