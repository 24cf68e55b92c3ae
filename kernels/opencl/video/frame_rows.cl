// The second launch of a fused frame: from the columns' transforms to bins, power, centred numbers or colours.

/// The mean times the window is all that is left to take off, and transforms are linear. Row 0 of `middle` adds up to
/// the weighted sum of the frame. `leak` is this row of the transform of the window down the frame, over the sum of all
/// weights. For a window made of cosines it is 0 in all but a few rows.
FUNCTION void remove_mean(pair* v, pair leak, GLOBAL const pair* middle, GLOBAL const float* column_weights,
                          LOCAL float* scratch) {
    float sum = 0;
    FOR_TASKS(turn, WIDTH) {
        sum += middle[task(turn)].x;
    }
    const pair excess = leak * sum_over_group(sum, scratch);
    FOR_VALUES(turn, r, RADIX_1) {
        v[turn * RADIX_1 + r] = v[turn * RADIX_1 + r] - excess * column_weights[PLACE(turn, r, RADIX_1)];
    }
}

FUNCTION void square(const pair* v, float* levels) {
    FOR_VALUES(turn, r, LAST_RADIX) {
        levels[turn * LAST_RADIX + r] = power_of(v[turn * LAST_RADIX + r]);
    }
}

/// Mixes `levels` with the earlier power and stores them. All loads come first, so that they are in flight together.
FUNCTION void store_power(float* levels, float keep, GLOBAL float* power) {
    struct row_place rows;
    rows.start = 0;
    rows.pitch = WIDTH / 2 + 1;
    if (keep > 0) {
        FOR_VALUES(turn, r, LAST_RADIX) {
            const unsigned u = PLACE(turn, r, LAST_RADIX);
            if (is_in_own_row(r, u) || has_mirror_row()) {
                const float earlier = power[is_in_own_row(r, u) ? own_index(rows, u) : mirror_index(rows, r, u)];
                levels[turn * LAST_RADIX + r] = keep * earlier + (1 - keep) * levels[turn * LAST_RADIX + r];
            }
        }
    }
    FOR_VALUES(turn, r, LAST_RADIX) {
        const unsigned u = PLACE(turn, r, LAST_RADIX);
        if (is_in_own_row(r, u))
            power[own_index(rows, u)] = levels[turn * LAST_RADIX + r];
        if (is_in_mirror_row(r, u))
            power[mirror_index(rows, r, u)] = levels[turn * LAST_RADIX + r];
    }
}

/// Writes a row below DC and its mirror image above, with DC in the middle.
FUNCTION void store_centred(const span_lanes* values, struct row_place rows, GLOBAL unsigned* output) {
    const unsigned k = group_index();
    if (k < HEIGHT / 2) {
        GLOBAL unsigned* row = output + (rows.start + (HEIGHT / 2 + k) * rows.pitch);
        FOR_VALUES(turn, r, LAST_RADIX) {
            const unsigned u = PLACE(turn, r, LAST_RADIX);
            const int shift = lies_before(r, u, WIDTH / 2) ? WIDTH / 2 : -(WIDTH / 2);
            (row + task(turn))[(int)(r * (WIDTH / LAST_RADIX)) + shift] = values[turn * LAST_RADIX + r].bits;
        }
    }
    if (k > 0) {
        GLOBAL unsigned* row = output + (rows.start + (HEIGHT / 2 - k) * rows.pitch);
        FOR_VALUES(turn, r, LAST_RADIX) {
            const unsigned u = PLACE(turn, r, LAST_RADIX);
            const int end = lies_before(r, u, WIDTH / 2 + 1) ? WIDTH / 2 : WIDTH + WIDTH / 2;
            (row + (WIDTH - task(turn)))[end - WIDTH - (int)(r * (WIDTH / LAST_RADIX))] =
                values[turn * LAST_RADIX + r].bits;
        }
    }
}

FUNCTION void present_centred(const float* levels, const struct spectrum_job* job, GLOBAL const unsigned* palette,
                              GLOBAL unsigned* output) {
    span_lanes values[VALUES];
    if (job->unit == in_decibels) {
        FOR_VALUES(turn, r, LAST_RADIX) {
            values[turn * LAST_RADIX + r].whole = decibels(levels[turn * LAST_RADIX + r]);
        }
    } else {
        FOR_VALUES(turn, r, LAST_RADIX) {
            const float power = levels[turn * LAST_RADIX + r];
            values[turn * LAST_RADIX + r].whole = job->unit == in_magnitude ? sqrt(power) : power;
        }
    }
    if (job->coloured) {
        FOR_VALUES(turn, r, LAST_RADIX) {
            span_lanes* value = values + turn * LAST_RADIX + r;
            value->bits = palette[palette_index(job, value->whole)];
        }
    }
    store_centred(values, job->output, output);
}

KERNEL frame_rows(struct spectrum_job job, GLOBAL const pair* middle, GLOBAL const float* weights,
                  GLOBAL const pair* twiddles, GLOBAL pair* bins, GLOBAL float* power, GLOBAL const unsigned* palette,
                  GLOBAL unsigned* output SCRATCH_PARAMETER(cell, tile)) {
    SCRATCH(cell, tile);
    const pair leak = ((GLOBAL const pair*)(weights + WIDTH + HEIGHT))[group_index()];
    pair v[VALUES];
    load_row(v, middle);
    if (leak.x != 0 || leak.y != 0)
        remove_mean(v, leak, middle, weights, (LOCAL float*)tile);
    transform_line(v, tile, twiddles);

    if (job.results & half_bins)
        store_bins(v, job.bins, bins);
    float levels[VALUES];
    square(v, levels);
    if (job.results & half_power)
        store_power(levels, job.keep, power);
    else if (job.results & centred_output)
        present_centred(levels, &job, palette, output);
}
