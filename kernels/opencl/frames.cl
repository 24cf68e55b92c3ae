// The ends of a frame's way: stored pixels to weighted samples, and bins to numbers or colours. A group takes a row.

#if SPAN == 1
typedef float floats;
typedef unsigned words;
#define load_span(from) (*(from))
#define store_span(values, to) (*(to) = (values))
#define reversed(values) (values)
#define sums_of_pairs(low, high) ((low) + (high))
#define to_words(values) ((unsigned)(values))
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
        for (unsigned l = 0; x + l < width; ++l)
            row[x + l] = values.word[l];
}

/// Kahan's summation. A plain sum over a long, even row is out by enough to show beside DC.
FUNCTION void add_to(floats* sum, floats* excess, floats value) {
    const floats term = value - *excess;
    const floats next = *sum + term;
    *excess = next - *sum - term;
    *sum = next;
}

FUNCTION float group_sum(floats values, LOCAL float* partial) {
    span_lanes parts;
    parts.whole = values;
    float sum = 0;
    FOR_SPAN_LANES(l) {
        sum += parts.lane[l];
    }
    partial[item_index()] = sum;
    group_barrier();
    for (unsigned distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
        if (item_index() < distance)
            partial[item_index()] += partial[item_index() + distance];
        group_barrier();
    }
    return partial[0];
}

/// Lanes past the row's end repeat its last pixel.
FUNCTION words read_words(const struct pixel_job* job, GLOBAL const unsigned char* row, unsigned step, unsigned x) {
    if (step == 1 && x + SPAN <= job->width)
        return to_words(load_span(row + x));
    words found = 0;
    for (unsigned byte = 0; byte < job->word_bytes; ++byte) {
        span_lanes bytes;
        UNROLL FOR_SPAN_LANES(l) {
            bytes.word[l] = row[min(x + l, job->width - 1) * step + byte];
        }
        found |= bytes.bits << 8 * (job->big_endian ? job->word_bytes - 1 - byte : byte);
    }
    return found;
}

/// Runs once for the rows' sums, if the mean is wanted, and once for the samples. Both tables of weights and the sums
/// go on with zeros to a whole span.
KERNEL weigh_pixels(struct pixel_job job, GLOBAL const unsigned char* first_plane,
                    GLOBAL const unsigned char* second_plane, GLOBAL const unsigned char* third_plane,
                    GLOBAL const float* column_weights, GLOBAL const float* row_weights, GLOBAL float* row_sums,
                    GLOBAL unsigned* samples SCRATCH_PARAMETER(float, partial)) {
    SCRATCH(float, partial);
    const unsigned row = group_index();
    const float row_weight = row_weights[job.first_row + row];

    float offset = job.remove_mean ? 0 : job.black;
    floats sum = 0;
    floats excess = 0;
    if (job.remove_mean && !job.sums_only) {
        FOR_SPANS(y, job.height) {
            add_to(&sum, &excess, load_span(row_sums + y));
        }
        offset = group_sum(sum, partial) * job.mean_scale;
    }

    FOR_SPANS(x, job.width) {
        floats luma = 0;
        for (unsigned c = 0; c < job.component_count; ++c) {
            const struct pixel_component component = job.components[c];
            GLOBAL const unsigned char* plane = c == 0 ? first_plane : c == 1 ? second_plane : third_plane;
            const words found = read_words(&job, plane + component.start + row * component.pitch, component.step, x);
            luma += signed_to_floats((found >> component.shift & component.mask) - component.origin) * component.weight;
        }
        span_lanes weighted;
        weighted.whole = (luma - offset) * (load_span(column_weights + x) * row_weight);
        if (job.sums_only)
            add_to(&sum, &excess, weighted.whole);
        else
            store_in_row(weighted, samples + row * job.width, x, job.width);
    }

    if (job.sums_only) {
        const float total = group_sum(sum, partial);
        if (item_index() == 0)
            row_sums[job.first_row + row] = total;
    }
}

FUNCTION float power_of(pair bin) {
    return bin.x * bin.x + bin.y * bin.y;
}

KERNEL smooth_power(struct spectrum_job job, GLOBAL const pair* bins, GLOBAL float* power) {
    const unsigned count = job.width / 2 + 1;
    for (unsigned i = group_index() * count + item_index(); i < (group_index() + 1) * count; i += GROUP_SIZE) {
        const float now = power_of(bins[i]);
        power[i] = job.keep > 0 ? job.keep * power[i] + (1 - job.keep) * now : now;
    }
}

/// Where a point of the centred spectrum lies in the half plane. Points left of DC are their mirror image's conjugate.
FUNCTION unsigned bin_index(const struct spectrum_job* job, unsigned x, unsigned y) {
    const int u = (int)x - (int)(job->width / 2);
    const int v = u < 0 ? (int)(job->height / 2) - (int)y : (int)y - (int)(job->height / 2);
    return (v < 0 ? v + job->height : v) * (job->width / 2 + 1) + (u < 0 ? -u : u);
}

FUNCTION float power_at(const struct spectrum_job* job, GLOBAL const pair* bins, GLOBAL const float* power, unsigned x,
                        unsigned y) {
    const unsigned index = bin_index(job, x, y);
    return job->smoothed ? power[index] : power_of(bins[index]);
}

FUNCTION float phase_at(const struct spectrum_job* job, GLOBAL const pair* bins, unsigned x, unsigned y) {
    const pair bin = bins[bin_index(job, x, y)];
    // Adding zero turns -0 into 0, so that an empty bin reads 0 and a real one 0 or π.
    return atan2((x < job->width / 2 ? -bin.y : bin.y) + 0.0F, bin.x + 0.0F);
}

/// The highest power, or the middle phase, among the bins that an output value covers.
FUNCTION float value_at(const struct spectrum_job* job, GLOBAL const pair* bins, GLOBAL const float* power,
                        GLOBAL const unsigned* ranges, unsigned x, unsigned y) {
    unsigned across = 1;
    unsigned down = 1;
    if (job->ranged) {
        across = ranges[2 * x + 1];
        down = ranges[2 * (job->columns + y) + 1];
        x = ranges[2 * x];
        y = ranges[2 * (job->columns + y)];
    }
    if (job->unit == in_phase)
        return phase_at(job, bins, x + across / 2, y + down / 2);
    float highest = 0;
    for (unsigned v = y; v < y + down; ++v)
        for (unsigned u = x; u < x + across; ++u) {
            const float found = power_at(job, bins, power, u, v);
            highest = found > highest ? found : highest;
        }
    return highest;
}

/// Whether a span of output is the power of bins that lie side by side, as nearly all are at the frame's own size.
FUNCTION bool is_one_run(const struct spectrum_job* job, unsigned x) {
    const unsigned side_end = x < job->width / 2 ? job->width / 2 : job->width;
    return !job->ranged && job->unit != in_phase && x + SPAN <= side_end;
}

FUNCTION floats power_of_run(const struct spectrum_job* job, GLOBAL const pair* bins, GLOBAL const float* power,
                             unsigned x, unsigned y) {
    const bool backwards = x < job->width / 2;
    const unsigned start = bin_index(job, backwards ? x + SPAN - 1 : x, y);
    floats run;
    if (job->smoothed) {
        run = load_span(power + start);
    } else {
        const floats low = load_span((GLOBAL const float*)(bins + start));
        const floats high = load_span((GLOBAL const float*)(bins + start) + SPAN);
        run = sums_of_pairs(low * low, high * high);
    }
    return backwards ? reversed(run) : run;
}

/// Exactly -200 at the floor. A CPU driver's own logarithm took longer than the transform.
FUNCTION floats decibels(span_lanes power) {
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

KERNEL present_spectrum(struct spectrum_job job, GLOBAL const pair* bins, GLOBAL const float* power,
                        GLOBAL const unsigned* palette, GLOBAL unsigned* output) {
    const unsigned y = job.first_row + group_index();
    FOR_SPANS(x, job.columns) {
        span_lanes values;
        if (SPAN > 1 && is_one_run(&job, x)) {
            values.whole = power_of_run(&job, bins, power, x, y);
        } else {
            FOR_SPAN_LANES(l) {
                values.lane[l] = value_at(&job, bins, power, palette + 256, min(x + l, job.columns - 1), y);
            }
        }
        if (job.unit == in_decibels)
            values.whole = decibels(values);
        if (job.unit == in_magnitude)
            values.whole = sqrt(values.whole);
        if (job.coloured) {
            const floats steps = (values.whole - job.low) * job.steps_per_unit + 0.5F;
            values.bits = to_words(fmin(fmax(steps, 0.0F), 255.0F));
            UNROLL FOR_SPAN_LANES(l) {
                values.word[l] = palette[values.word[l]];
            }
        }
        store_in_row(values, output + group_index() * job.columns, x, job.columns);
    }
}
