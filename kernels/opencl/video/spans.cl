// A span is the values of a row that a work-item takes at once: one on a GPU, and a SIMD register's worth on a CPU.

#if SPAN == 1
typedef float floats;
typedef unsigned words;
#define load_span(from) (*(from))
#define store_span(values, to) (*(to) = (values))
#define reversed(values) (values)
#define sums_of_pairs(low, high) ((low) + (high))
#define to_words(values) ((unsigned)(values))
#define to_floats(values) ((float)(values))
#define signed_to_floats(values) ((float)(int)(values))
#endif

typedef union {
    floats whole;
    float lane[SPAN];
    words bits;
    unsigned word[SPAN];
} span_lanes;

#define FOR_SPANS(x, width) for (unsigned x = item_index() * SPAN; x < (width); x += GROUP_SIZE * SPAN)
#define FOR_SPAN_LANES(l) for (unsigned l = 0; l < SPAN; ++l)

FUNCTION void store_in_row(span_lanes values, GLOBAL unsigned* row, unsigned x, unsigned width) {
    if (x + SPAN <= width)
        store_span(values.bits, row + x);
    else
        NO_UNROLL for (unsigned l = 0; x + l < width; ++l) row[x + l] = values.word[l];
}

/// Kahan's summation. A plain sum over a long, even row is out by enough to show beside DC.
FUNCTION void add_to(floats* sum, floats* excess, floats value) {
    const floats term = value - *excess;
    const floats next = *sum + term;
    *excess = next - *sum - term;
    *sum = next;
}

FUNCTION float lane_sum(floats values) {
    span_lanes parts;
    parts.whole = values;
    float sum = 0;
    FOR_SPAN_LANES(l) {
        sum += parts.lane[l];
    }
    return sum;
}

/// Every work-item gets the result. `partial` has a float for each.
FUNCTION float group_sum(float sum, LOCAL float* partial) {
    group_barrier();
    partial[item_index()] = sum;
    group_barrier();
    for (unsigned distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
        if (item_index() < distance)
            partial[item_index()] += partial[item_index() + distance];
        group_barrier();
    }
    return partial[0];
}
