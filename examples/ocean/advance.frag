// The spectrum of the sea at one moment. Each transform carries two real fields, as its real and imaginary parts.

/// For each wave vector: its complex amplitude at time 0, and its whole cycles in the time after which all repeats.
uniform sampler2D waves;
/// The share of that time that has passed.
uniform float moment;
/// Radians a metre from one wave vector to the next.
uniform float wave_step;
/// 0 is height and squeeze, 1 the two slopes, and 2 the two sideways shifts.
uniform int fields;

void main() {
    ivec2 index = (here() + POINTS / 2) % POINTS - POINTS / 2;
    vec2 k = vec2(index) * wave_step;
    vec4 wave = fetch(waves, here());
    vec4 opposite = fetch(waves, (POINTS - here()) % POINTS);

    float angle = 2.0 * pi * fract(wave.z * moment);
    vec2 turn = vec2(cos(angle), -sin(angle));
    // A real surface: each wave comes with the conjugate of the one that runs the other way.
    vec2 height = times(wave.xy, turn) + conjugate(times(opposite.xy, turn));

    vec2 gradient = vec2(-k.y, k.x);
    vec2 factor = fields == 0 ? vec2(1.0, length(k)) : fields == 1 ? gradient : gradient / max(length(k), 1e-6);
    // The inverse divides by the count of points.
    result = vec4(times(height, factor) * float(POINTS * POINTS), 0.0, 0.0);
}
