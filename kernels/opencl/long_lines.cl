// The steps that lines too long for local memory take in global memory, a value at a time.

#define FOR_GROUP_VALUES(i, count)                                                                                     \
    for (unsigned i = group_index() * values_per_group + item_index();                                                 \
         i < min((group_index() + 1) * values_per_group, (count)); i += GROUP_SIZE)

FUNCTION pack read_value(const struct line_job* job, GLOBAL const real* source, unsigned index) {
    index += job->source_start;
    const pair value = job->real_source ? make_pair(source[index], 0) : ((GLOBAL const pair*)source)[index];
    return repeated(value.x, value.y) * source_sign(job);
}

FUNCTION void write_value(const struct line_job* job, GLOBAL real* target, unsigned index, pack scaled) {
    index += job->target_start;
    if (job->real_target)
        target[index] = scaled.x;
    else
        ((GLOBAL pair*)target)[index] = make_pair(scaled.x, scaled.y);
}

/// Cuts lines short or pads them, and multiplies them by factors.
KERNEL copy_lines(struct line_job job, GLOBAL const real* source, GLOBAL real* target, GLOBAL const pair* factors) {
    const pack scale = target_scale(&job);
    FOR_GROUP_VALUES(i, job.batches * job.target_count * job.inner) {
        const struct division across = divide(i, job.inner);
        const struct division along = divide(across.quotient, job.target_count);
        const unsigned k = along.remainder;
        const unsigned start = along.quotient * job.source_count * job.inner + across.remainder;
        pack value = repeated(0, 0);
        if (k < job.source_count) {
            value = read_value(&job, source, start + k * job.inner);
            if (job.has_factors)
                value = times(value, factors[k]);
            if (job.mirrored && k == 0)
                value = real_part(value);
        } else if (job.mirrored) {
            value = conjugated(read_value(&job, source, start + (job.target_count - k) * job.inner));
        }
        write_value(&job, target, i, value * scale);
    }
}

/// Goes from rows of n values to rows of n + 1 bins, or back.
KERNEL untangle_lines(struct line_job job, GLOBAL const real* source, GLOBAL real* target,
                      GLOBAL const pair* twiddles) {
    const pack scale = target_scale(&job);
    const unsigned n = min(job.source_count, job.target_count);
    const bool to_bins = job.target_count > n;
    FOR_GROUP_VALUES(i, job.batches * (n / 2 + 1)) {
        const struct division place = divide(i, n / 2 + 1);
        const unsigned row = place.quotient;
        const unsigned k = place.remainder;
        pack low = read_value(&job, source, row * job.source_count + k);
        pack high = read_value(&job, source, row * job.source_count + (k == 0 && to_bins ? 0 : n - k));
        if (k == 0 && !to_bins) {
            low = real_part(low);
            high = real_part(high);
        }
        untangle(&low, &high, twiddles[k]);
        write_value(&job, target, row * job.target_count + k, low * scale);
        if (n - k > k && n - k < job.target_count)
            write_value(&job, target, row * job.target_count + n - k, high * scale);
    }
}
