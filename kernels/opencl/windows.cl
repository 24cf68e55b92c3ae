// What windows of audio need before and after their transform.

/// Each row ends with the number of its shape.
KERNEL weigh_windows(struct window_job job, GLOBAL const real* rows, GLOBAL const real* weights,
                     GLOBAL real* weighted) {
    FOR_GROUP_VALUES(i, job.windows * job.length) {
        const struct division place = divide(i, job.length);
        GLOBAL const real* row = rows + place.quotient * (job.length + 1);
        weighted[i] = row[place.remainder] * weights[(unsigned)row[job.length] * job.length + place.remainder];
    }
}

/// Gives DC and Nyquist their gain, and writes complex bins or the summed power of neighbouring windows.
KERNEL finish_bins(struct window_job job, GLOBAL const pair* bins, GLOBAL real* spectra) {
    const unsigned count = job.length / 2 + 1;
    FOR_GROUP_VALUES(i, job.windows / job.summed * count) {
        const struct division place = divide(i, count);
        const bool is_edge = place.remainder == 0 || 2 * place.remainder == job.length;
        real power = 0;
        for (unsigned window = 0; window < job.summed; ++window) {
            const pair bin = bins[(place.quotient * job.summed + window) * count + place.remainder];
            const pair kept = is_edge ? make_pair(bin.x * job.edge_gain, 0) : bin;
            if (job.is_complex)
                ((GLOBAL pair*)spectra)[i] = kept;
            power += kept.x * kept.x + kept.y * kept.y;
        }
        if (!job.is_complex)
            spectra[i] = power;
    }
}
