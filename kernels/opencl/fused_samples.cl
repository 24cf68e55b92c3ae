// The two launches of fused_real.cl with nothing added: from rows of floats to the half spectrum.

#ifdef ALONG_COLUMNS

/// `rows` counts pairs of samples.
FUNCTION void load_columns(pair* v, struct row_place rows, GLOBAL const pair* samples) {
    FOR_VALUES(turn, r, RADIX_1) {
        v[turn * RADIX_1 + r] = samples[rows.start + PLACE(turn, r, RADIX_1) * rows.pitch + column_pair()];
    }
}

KERNEL sample_columns(struct row_place rows, GLOBAL const pair* samples, GLOBAL const pair* twiddles,
                      GLOBAL float4* middle SCRATCH_PARAMETER(cell, tile)) {
    SCRATCH(cell, tile);
    pair v[VALUES];
    load_columns(v, rows, samples);
    transform_line(v, own_line(tile), twiddles);
    store_columns(v, own_line(tile), make_pair(1, 1), middle);
}

#else

KERNEL sample_rows(struct row_place rows, GLOBAL const pair* middle, GLOBAL const pair* twiddles,
                   GLOBAL pair* bins SCRATCH_PARAMETER(cell, tile)) {
    SCRATCH(cell, tile);
    pair v[VALUES];
    load_row(v, middle);
    transform_line(v, tile, twiddles);
    store_bins(v, rows, bins);
}

#endif
