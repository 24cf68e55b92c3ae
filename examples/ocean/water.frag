// Follows each pixel's ray to the water, and lights what it finds. Follows sky.glsl.

/// From sharpen.frag, with mipmaps.
uniform sampler2D swell;
uniform sampler2D chop;
uniform sampler2D ripples;
/// The metres after which each of the three repeats.
uniform vec4 tile_sizes;
/// The mean height of the highest third of the waves, in metres.
uniform float wave_height;
uniform ivec2 picture_size;

const float focal_length = 1.25;
const float tilt = 0.085;
const float farthest_wave = 2500.0;

float pixel_angle() {
    return 1.0 / (focal_length * float(picture_size.y));
}

/// Averaged over `blur` metres.
vec4 layer(sampler2D tile, float size, vec2 at, float blur) {
    return textureLod(tile, at / size, log2(blur * float(POINTS) / size));
}

float height_above_water(vec3 point, float range) {
    float blur = 2.0 * range * pixel_angle();
    return point.y - layer(swell, tile_sizes.x, point.xz, blur).x - layer(chop, tile_sizes.y, point.xz, blur).x;
}

float range_to_water(vec3 eye, vec3 ray) {
    float near = (eye.y - wave_height) / -ray.y;
    float near_gap = height_above_water(eye + near * ray, near);
    float far = near;
    float far_gap = near_gap;
    for (int i = 0; i < 90 && far_gap > 0.0 && far < farthest_wave; ++i) {
        near = far;
        near_gap = far_gap;
        far += max(far_gap / (0.16 - ray.y), 0.012 * far);
        far_gap = height_above_water(eye + far * ray, far);
    }
    if (far_gap > 0.0 || near_gap <= 0.0)
        return max(far, eye.y / -ray.y);
    for (int i = 0; i < 3; ++i) {
        float middle = mix(near, far, near_gap / (near_gap - far_gap));
        float gap = height_above_water(eye + middle * ray, middle);
        if (gap > 0.0) {
            near = middle;
            near_gap = gap;
        } else {
            far = middle;
            far_gap = gap;
        }
    }
    return mix(near, far, near_gap / (near_gap - far_gap));
}

float reflectance(float cosine) {
    return 0.02 + 0.98 * pow(1.0 - clamp(cosine, 0.0, 1.0), 5.0);
}

/// The sun in facets whose slopes scatter about the normal with a given variance.
vec3 glitter(vec3 normal, vec3 ray, float variance) {
    vec3 facet = normalize(to_sun - ray);
    vec2 miss = facet.xz / facet.y - normal.xz / normal.y;
    float density = exp(-dot(miss, miss) / variance) / (pi * variance);
    return sunlight * 0.45 * density * reflectance(dot(facet, to_sun)) / (4.0 * max(dot(normal, -ray), 0.15));
}

vec3 water(vec3 eye, vec3 ray) {
    float range = range_to_water(eye, ray);
    vec3 point = eye + range * ray;
    // Seen at a slant, a pixel covers a long strip of water.
    float blur = range * pixel_angle() / sqrt(0.03 - ray.y);
    vec4 large = layer(swell, tile_sizes.x, point.xz, blur);
    vec4 medium = layer(chop, tile_sizes.y, point.xz, blur);
    vec4 small = layer(ripples, tile_sizes.z, point.xz, blur);
    float gust = 0.65 + 0.8 * smooth_noise(point.xz * vec2(0.02, 0.035));
    vec2 slope = large.yz + medium.yz + gust * small.yz;

    // Waves too small for a pixel become roughness, and of those we see mostly the sides that face us.
    float variance = 0.0012 + 0.035 * smoothstep(-5.0, 3.5, log2(blur));
    slope += normalize(ray.xz) * sqrt(variance) * 0.6 * exp(4.0 * ray.y);
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec3 bounce = reflect(ray, normal);
    bounce.y = abs(bounce.y);

    // Sunlight comes through thin crests, and turns green on its way.
    float crest = smoothstep(-0.3, 0.9, point.y / wave_height);
    float facing = max(dot(large.yz + medium.yz + 0.7 * small.yz, normalize(to_sun.xz)), 0.0);
    vec3 body = vec3(0.001, 0.011, 0.028) + vec3(0.004, 0.12, 0.115) * crest * (0.08 + 1.5 * facing);
    // Rough water is never the perfect mirror that calm water is at a grazing angle.
    vec3 colour = mix(body, clear_sky(bounce), reflectance(length(vec2(max(dot(normal, -ray), 0.0), 0.09))));
    colour += glitter(normal, ray, variance);

    float breaking = large.w + 0.7 * medium.w + 0.22 * small.w;
    if (breaking > 0.0) {
        float lace = billows(point.xz * 3.5);
        float foam = smoothstep(0.23, 0.4, breaking + 0.6 * (lace - 0.6));
        colour = mix(colour, vec3(0.78, 0.82, 0.85) * (0.6 + 1.1 * lace), 0.95 * foam);
    }
    return mix(colour, clear_sky(vec3(ray.x, 0.0, ray.z)), 0.6 * (1.0 - exp(-range / 5000.0)));
}

void main() {
    // A video's first row is its top.
    vec2 film = (gl_FragCoord.xy - 0.5 * vec2(picture_size)) / float(picture_size.y) * vec2(1.0, -1.0);
    vec3 ray = normalize(vec3(film, focal_length));
    ray.yz = mat2(cos(tilt), sin(tilt), -sin(tilt), cos(tilt)) * ray.yz;
    vec3 eye = vec3(0.0, 1.5 + 1.5 * wave_height, 0.0);

    vec3 colour = ray.y < -1e-4 ? water(eye, ray) : sky(ray);
    result = vec4(pow(1.0 - exp(-1.5 * colour), vec3(1.0 / 2.2)), 1.0);
}
