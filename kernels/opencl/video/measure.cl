// Reductions of the half spectrum, height rows of width / 2 + 1 bins, to a few numbers. SPAN is 1.

#define FOR_ITEMS(i, end) for (unsigned i = item_index(); i < (end); i += GROUP_SIZE)

/// How many bins of the whole spectrum have this distance from DC along a side.
FUNCTION float bins_at_distance(unsigned distance, unsigned side) {
    return distance == 0 || 2 * distance == side ? 1 : 2;
}

/// The power of all the bins that lie `across` and `down` from DC.
FUNCTION float folded_power(const struct measure_job* job, GLOBAL const pair* bins, GLOBAL const float* power,
                            unsigned across, unsigned down) {
    const unsigned count = job->width / 2 + 1;
    const unsigned below = down * count + across;
    const unsigned above = (down == 0 ? 0 : job->height - down) * count + across;
    const float both = job->has_power ? power[below] + power[above] : power_of(bins[below]) + power_of(bins[above]);
    return both * bins_at_distance(across, job->width) * (above == below ? 0.5F : 1);
}

/// Finishes the sums for a few distances down, and leaves their part of the sums across and of the rings for
/// add_parts. Row d of `ring_starts` tells where each ring begins at distance d, and where the last one ends.
KERNEL sum_power(struct measure_job job, GLOBAL const pair* bins, GLOBAL const float* power,
                 GLOBAL const unsigned* ring_starts, GLOBAL float* parts,
                 GLOBAL float* sums SCRATCH_PARAMETER(float, partial)) {
    SCRATCH(float, partial);
    const unsigned count = job.width / 2 + 1;
    const unsigned first = group_index() * distances_per_group;
    const unsigned end = min(first + distances_per_group, job.height / 2 + 1);
    GLOBAL float* own_parts = parts + group_index() * (count + job.ring_count);

    for (unsigned down = first; down < end; ++down) {
        float sum = 0;
        float excess = 0;
        FOR_ITEMS(across, count) {
            const float value = folded_power(&job, bins, power, across, down);
            own_parts[across] = down == first ? value : own_parts[across] + value;
            add_to(&sum, &excess, value);
        }
        sum = group_sum(sum, partial);
        if (item_index() == 0)
            sums[count + down] = sum;
    }
    FOR_ITEMS(ring, job.ring_count) {
        float sum = 0;
        for (unsigned down = first; down < end; ++down) {
            GLOBAL const unsigned* limits = ring_starts + down * (job.ring_count + 1) + ring;
            for (unsigned across = limits[0]; across < limits[1]; ++across)
                sum += folded_power(&job, bins, power, across, down);
        }
        own_parts[count + ring] = sum;
    }
}

/// A work-item takes one sum. They lie in the order across, down, rings.
KERNEL add_parts(struct measure_job job, GLOBAL const float* parts, GLOBAL float* sums) {
    const unsigned across_count = job.width / 2 + 1;
    const unsigned down_count = job.height / 2 + 1;
    const unsigned i = group_index() * GROUP_SIZE + item_index();
    if (i >= across_count + job.ring_count)
        return;
    float sum = 0;
    float excess = 0;
    for (unsigned part = 0; part * distances_per_group < down_count; ++part)
        add_to(&sum, &excess, parts[part * (across_count + job.ring_count) + i]);
    sums[i < across_count ? i : i + down_count] = sum;
}

FUNCTION pair times_conjugate(pair a, pair b) {
    return make_pair(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y);
}

/// A group takes a row. The weights across are followed by those down.
KERNEL cross_power(struct measure_job job, GLOBAL const pair* bins, GLOBAL const pair* earlier,
                   GLOBAL const float* weights, GLOBAL pair* cross) {
    const unsigned count = job.width / 2 + 1;
    const unsigned y = group_index();
    const float row_weight = weights[count + min(y, job.height - y)];
    FOR_ITEMS(x, count) {
        const pair product = times_conjugate(bins[y * count + x], earlier[y * count + x]);
        // Scaled first, since the square of a faint product would underflow.
        const float size = fmax(fabs(product.x), fabs(product.y));
        const pair scaled = size > 1e-36F ? product * (1 / size) : make_pair(0, 0);
        cross[y * count + x] = scaled * (weights[x] * row_weight * rsqrt(fmax(power_of(scaled), 0.25F)));
    }
}

/// The first among equals wins, so that a flat correlation has its peak at 0.
FUNCTION struct highest_value higher(struct highest_value a, float value, unsigned index) {
    if (value > a.value || (value == a.value && index < a.index)) {
        a.value = value;
        a.index = index;
    }
    return a;
}

/// Each group gives the highest of a run of values.
KERNEL find_highest(struct measure_job job, GLOBAL const float* values,
                    GLOBAL struct highest_value* results SCRATCH_PARAMETER(struct highest_value, found)) {
    SCRATCH(struct highest_value, found);
    const unsigned run = (job.count + search_groups - 1) / search_groups;
    const unsigned end = min((group_index() + 1) * run, job.count);
    struct highest_value best;
    best.value = values[0];
    best.index = job.first_index;
    for (unsigned i = group_index() * run + item_index(); i < end; i += GROUP_SIZE)
        best = higher(best, values[i], job.first_index + i);
    found[item_index()] = best;
    group_barrier();
    if (item_index() != 0)
        return;
    for (unsigned i = 1; i < GROUP_SIZE; ++i)
        best = higher(best, found[i].value, found[i].index);
    results[job.first_result + group_index()] = best;
}

/// e^(-2πi·turns). Whole turns come off first, while that is still exact.
FUNCTION pair rotation(float turns) {
    const float angle = 6.28318531F * (turns - rint(turns));
    return make_pair(cos(angle), sin(angle)) * make_pair(1, -1);
}

FUNCTION float signed_frequency(unsigned index, unsigned side) {
    return (2 * index < side ? (float)index : (float)index - side) / side;
}

/// What a Gaussian blur leaves of a frequency.
FUNCTION float blurred(float frequency, float blur) {
    const float angle = 6.28318531F * blur * frequency;
    return exp(-0.5F * angle * angle);
}

/// Each group gives the six sums of correlation_sums for a few rows. The scratch has room for a pair for each of
/// those, and then for a float for each work-item.
KERNEL sum_correlation(struct measure_job job, GLOBAL const pair* cross,
                       GLOBAL float* results SCRATCH_PARAMETER(pair, row_rotations)) {
    SCRATCH(pair, row_rotations);
    const unsigned count = job.width / 2 + 1;
    const unsigned first = group_index() * correlation_rows;
    const unsigned rows = min(job.height - first, (unsigned)correlation_rows);
    FOR_ITEMS(row, rows) {
        const float v = signed_frequency(first + row, job.height);
        row_rotations[row] = rotation(v * job.y) * blurred(v, job.blur);
    }
    group_barrier();

    float sums[6];
    UNROLL for (unsigned i = 0; i < 6; ++i) sums[i] = 0;
    FOR_ITEMS(x, count) {
        pair plain = make_pair(0, 0);
        pair by_v = plain;
        pair by_vv = plain;
        for (unsigned row = 0; row < rows; ++row) {
            const float v = signed_frequency(first + row, job.height);
            const pair z = times_conjugate(cross[(first + row) * count + x], row_rotations[row]);
            plain = plain + z;
            by_v = by_v + z * v;
            by_vv = by_vv + z * (v * v);
        }
        const float u = (float)x / job.width;
        const pair turn = rotation(u * job.x) * (bins_at_distance(x, job.width) * blurred(u, job.blur));
        plain = times_conjugate(plain, turn);
        by_v = times_conjugate(by_v, turn);
        sums[0] += plain.x;
        sums[1] += u * plain.y;
        sums[2] += by_v.y;
        sums[3] += u * u * plain.x;
        sums[4] += u * by_v.x;
        sums[5] += times_conjugate(by_vv, turn).x;
    }
    UNROLL for (unsigned i = 0; i < 6; ++i) {
        const float total = group_sum(sums[i], (LOCAL float*)(row_rotations + correlation_rows));
        if (item_index() == 0)
            results[6 * group_index() + i] = total;
    }
}
