// From a bin to its level and its colour, for the general and the fused kernels alike.

FUNCTION float power_of(pair bin) {
    return bin.x * bin.x + bin.y * bin.y;
}

#if SPAN == 1
/// Exactly -200 at the floor.
FUNCTION float decibels(float power) {
    return fmax(3.01029996F * quick_log2(power), -200.0F);
}
#else
/// Exactly -200 at the floor. A CPU driver's own logarithm took longer than the transform.
FUNCTION floats decibels(floats values) {
    span_lanes power;
    power.whole = values;
    // power = 2^exponent × m, with m between √½ and √2; ln m = 2 atanh((m - 1) / (m + 1)).
    const unsigned root_half = 0x3f3504f3;
    const words shifted = power.bits + (0x3f800000 - root_half);
    const floats exponent = signed_to_floats((shifted >> 23) - 127);
    span_lanes m;
    m.bits = (shifted & 0x7fffff) + root_half;
    const floats t = (m.whole - 1) / (m.whole + 1);
    const floats t2 = t * t;
    const floats half_ln = t + t * t2 * (1.0F / 3 + t2 * (1.0F / 5 + t2 * (1.0F / 7)));
    return power.whole > 1e-20F ? exponent * 3.01029996F + half_ln * 8.68588964F : (floats)(-200.0F);
}
#endif

FUNCTION words palette_index(const struct spectrum_job* job, floats values) {
    return to_words(fmin(fmax((values - job->low) * job->steps_per_unit + 0.5F, 0.0F), 255.0F));
}
