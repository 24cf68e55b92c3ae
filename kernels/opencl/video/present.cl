// The end of a frame's way: from the half spectrum to centred numbers or colours. A group takes a row.

KERNEL smooth_power(struct spectrum_job job, GLOBAL const pair* bins, GLOBAL float* power) {
    const unsigned count = job.width / 2 + 1;
    for (unsigned i = group_index() * count + item_index(); i < (group_index() + 1) * count; i += GROUP_SIZE) {
        const float now = power_of(bins[i]);
        power[i] = job.keep > 0 ? job.keep * power[i] + (1 - job.keep) * now : now;
    }
}

/// Where a point of the centred spectrum lies in the half spectrum. Points left of DC are their mirror image's
/// conjugate.
FUNCTION unsigned bin_index(const struct spectrum_job* job, unsigned x, unsigned y) {
    const int u = (int)x - (int)(job->width / 2);
    const int v = u < 0 ? (int)(job->height / 2) - (int)y : (int)y - (int)(job->height / 2);
    return (v < 0 ? v + job->height : v) * (job->width / 2 + 1) + (u < 0 ? -u : u);
}

FUNCTION float power_at(const struct spectrum_job* job, GLOBAL const pair* bins, GLOBAL const float* power, unsigned x,
                        unsigned y) {
    const unsigned index = bin_index(job, x, y);
    return job->has_power ? power[index] : power_of(bins[index]);
}

FUNCTION float phase_at(const struct spectrum_job* job, GLOBAL const pair* bins, unsigned x, unsigned y) {
    const pair bin = bins[bin_index(job, x, y)];
    // A bin that is its own mirror image is real, whatever rounding has left in it.
    const bool real_across = x == job->width / 2 || (x == 0 && job->width % 2 == 0);
    const bool real_down = y == job->height / 2 || (y == 0 && job->height % 2 == 0);
    const float imaginary = real_across && real_down ? 0 : x < job->width / 2 ? -bin.y : bin.y;
    // Adding zero turns -0 into 0, so that an empty bin reads 0.
    const float phase = atan2(imaginary + 0.0F, bin.x + 0.0F);
    return phase <= -3.14159274F ? 3.14159274F : phase;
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
    if (job->has_power) {
        run = load_span(power + start);
    } else {
        const floats low = load_span((GLOBAL const float*)(bins + start));
        const floats high = load_span((GLOBAL const float*)(bins + start) + SPAN);
        run = sums_of_pairs(low * low, high * high);
    }
    return backwards ? reversed(run) : run;
}

/// A picture's palette is followed by its ranges.
FUNCTION void present_row(const struct spectrum_job* job, GLOBAL const pair* bins, GLOBAL const float* power,
                          GLOBAL const unsigned* palette, GLOBAL unsigned* row, unsigned y) {
    FOR_SPANS(x, job->columns) {
        span_lanes values;
        if (SPAN > 1 && is_one_run(job, x)) {
            values.whole = power_of_run(job, bins, power, x, y);
        } else {
            FOR_SPAN_LANES(l) {
                values.lane[l] = value_at(job, bins, power, palette + 256, min(x + l, job->columns - 1), y);
            }
        }
        if (job->unit == in_decibels)
            values.whole = decibels(values.whole);
        if (job->unit == in_magnitude)
            values.whole = sqrt(values.whole);
        if (job->coloured) {
            values.bits = palette_index(job, values.whole);
            UNROLL FOR_SPAN_LANES(l) {
                values.word[l] = palette[values.word[l]];
            }
        }
        store_in_row(values, row, x, job->columns);
    }
}

/// The spectrum takes its part of the output, and the rest comes from the page.
KERNEL present_spectrum(struct spectrum_job job, GLOBAL const pair* bins, GLOBAL const float* power,
                        GLOBAL const unsigned* palette, GLOBAL const unsigned* page, GLOBAL unsigned* output) {
    GLOBAL unsigned* row = output + (job.output.start + group_index() * job.output.pitch);
    const unsigned y = group_index() - job.top;
    const unsigned covered = y < job.rows ? job.columns : 0;
    for (unsigned i = item_index(); i + covered < job.page_width; i += GROUP_SIZE) {
        const unsigned x = i < job.left ? i : i + covered;
        row[x] = page[job.page.start + group_index() * job.page.pitch + x];
    }
    if (y < job.rows)
        present_row(&job, bins, power, palette, row + job.left, y);
}
