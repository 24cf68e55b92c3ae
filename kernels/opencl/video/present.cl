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

/// The first and the last bin of the centred spectrum that a span of the output covers across, and its row down.
struct covered_bins {
    span_lanes left;
    span_lanes right;
    unsigned top;
    unsigned bottom;
};

FUNCTION void find_covered_bins(struct covered_bins* covered, const struct spectrum_job* job,
                                GLOBAL const unsigned* ranges, unsigned x, unsigned y) {
    if (job->ranged) {
        const unsigned length = job->columns + range_padding;
        covered->left.bits = load_span(ranges + x);
        covered->right.bits = load_span(ranges + length + x);
        covered->top = ranges[2 * (length + y)];
        covered->bottom = ranges[2 * (length + y) + 1];
    } else {
        NO_UNROLL FOR_SPAN_LANES(l) {
            covered->left.word[l] = min(x + l, job->columns - 1);
        }
        covered->right = covered->left;
        covered->top = covered->bottom = y;
    }
}

FUNCTION floats middle_phases(const struct spectrum_job* job, GLOBAL const pair* bins, struct covered_bins covered) {
    span_lanes phases;
    phases.bits = (covered.left.bits + covered.right.bits + 1) / 2;
    NO_UNROLL FOR_SPAN_LANES(l) {
        phases.lane[l] = phase_at(job, bins, phases.word[l], (covered.top + covered.bottom + 1) / 2);
    }
    return phases.whole;
}

FUNCTION floats gather(GLOBAL const float* values, words indices) {
    span_lanes found;
    found.bits = indices;
    UNROLL FOR_SPAN_LANES(l) {
        found.lane[l] = values[found.word[l]];
    }
    return found.whole;
}

/// A narrow range reads its last bin again, so that all lanes and work-items take the same branches.
FUNCTION floats highest_powers(const struct spectrum_job* job, GLOBAL const float* levels,
                               struct covered_bins covered) {
    const unsigned centre = job->width / 2;
    floats highest = 0;
    NO_UNROLL for (unsigned y = covered.top; y <= covered.bottom; ++y) {
        const unsigned left_end = bin_index(job, 0, y);
        const unsigned right_start = bin_index(job, centre, y);
        NO_UNROLL for (unsigned i = 0; i < job->widest; ++i) {
            const words column = min(covered.left.bits + i, covered.right.bits);
            const words index = column < centre ? left_end - column : right_start + column - centre;
            floats found = gather(levels, job->has_power ? index : 2 * index);
            if (!job->has_power) {
                const floats imaginary = gather(levels + 1, 2 * index);
                found = found * found + imaginary * imaginary;
            }
            highest = found > highest ? found : highest;
        }
    }
    return highest;
}

/// Whether a span of output is the power of bins that lie side by side, as nearly all are at the frame's own size.
FUNCTION bool is_one_run(const struct spectrum_job* job, unsigned x) {
    const unsigned side_end = x < job->width / 2 ? job->width / 2 : job->width;
    return !job->ranged && x + SPAN <= side_end;
}

FUNCTION floats power_of_run(const struct spectrum_job* job, GLOBAL const float* levels, unsigned x, unsigned y) {
    const bool backwards = x < job->width / 2;
    const unsigned start = bin_index(job, backwards ? x + SPAN - 1 : x, y);
    floats run;
    if (job->has_power) {
        run = load_span(levels + start);
    } else {
        const floats low = load_span(levels + 2 * start);
        const floats high = load_span(levels + 2 * start + SPAN);
        run = sums_of_pairs(low * low, high * high);
    }
    return backwards ? reversed(run) : run;
}

FUNCTION void present_row(const struct spectrum_job* job, bool of_phase, GLOBAL const float* levels,
                          GLOBAL const unsigned* palette, GLOBAL unsigned* row, unsigned y) {
    FOR_SPANS(x, job->columns) {
        span_lanes values;
        struct covered_bins covered;
        if (of_phase) {
            find_covered_bins(&covered, job, palette + 256, x, y);
            values.whole = middle_phases(job, (GLOBAL const pair*)levels, covered);
        } else {
            if (SPAN > 1 && is_one_run(job, x)) {
                values.whole = power_of_run(job, levels, x, y);
            } else {
                find_covered_bins(&covered, job, palette + 256, x, y);
                values.whole = highest_powers(job, levels, covered);
            }
            if (job->unit == in_decibels)
                values.whole = decibels(values.whole);
            if (job->unit == in_magnitude)
                values.whole = sqrt(values.whole);
        }
        if (job->coloured) {
            values.bits = palette_index(job, values.whole);
            UNROLL FOR_SPAN_LANES(l) {
                values.word[l] = palette[values.word[l]];
            }
        }
        store_in_row(values, row, x, job->columns);
    }
}

/// `levels` are power or bins, as the job says. They take their part of the output, and the rest comes from the page.
FUNCTION void present_on_page(const struct spectrum_job* job, bool of_phase, GLOBAL const float* levels,
                              GLOBAL const unsigned* palette, GLOBAL const unsigned* page, GLOBAL unsigned* output) {
    GLOBAL unsigned* row = output + (job->output.start + group_index() * job->output.pitch);
    const unsigned y = group_index() - job->top;
    const unsigned covered = y < job->rows ? job->columns : 0;
    NO_UNROLL for (unsigned i = item_index(); i + covered < job->page_width; i += GROUP_SIZE) {
        const unsigned x = i < job->left ? i : i + covered;
        row[x] = page[job->page.start + group_index() * job->page.pitch + x];
    }
    if (y < job->rows)
        present_row(job, of_phase, levels, palette, row + job->left, y);
}

KERNEL present_levels(struct spectrum_job job, GLOBAL const float* levels, GLOBAL const unsigned* palette,
                      GLOBAL const unsigned* page, GLOBAL unsigned* output) {
    present_on_page(&job, false, levels, palette, page, output);
}

/// A kernel of its own, so that a driver which compiles at the first launch leaves the arctangent until it is wanted.
KERNEL present_phases(struct spectrum_job job, GLOBAL const float* bins, GLOBAL const unsigned* palette,
                      GLOBAL const unsigned* page, GLOBAL unsigned* output) {
    present_on_page(&job, true, bins, palette, page, output);
}
