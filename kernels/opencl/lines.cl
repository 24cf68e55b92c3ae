// Transforms lines that fit local memory, with one read and one write of global memory. Lengths and radices are data,
// not constants: one build serves every size, where a build for each would cost a second or more.

struct division {
    unsigned quotient;
    unsigned remainder;
};

/// The maximum changes nothing, but hides the remainder from LLVM, which would add an instruction (`freeze`) that
/// Oclgrind cannot check.
FUNCTION struct division divide(unsigned count, unsigned size) {
    struct division result;
    result.quotient = count / size;
    result.remainder = count - max(result.quotient * size, result.quotient);
    return result;
}

/// A work-item's share of its group's work: values first, first + stride, … of one pack of lines.
struct share {
    unsigned pack_index;
    unsigned first;
    unsigned stride;
};

/// Neighbouring work-items take neighbours in memory, whether those lie along a line or across the lines.
FUNCTION struct share share_of(unsigned packs, bool along) {
    struct share mine;
    mine.stride = GROUP_SIZE == 1 ? 1 : GROUP_SIZE / packs;
    const struct division item = divide(item_index(), along ? mine.stride : packs);
    mine.pack_index = along ? item.quotient : item.remainder;
    mine.first = along ? item.remainder : item.quotient;
    return mine;
}

#define FOR_SHARE(i, mine, end) for (unsigned i = (mine).first; i < (end); i += (mine).stride)

/// One slot in 17 stays empty, so that strides that are powers of two spread over the memory banks.
FUNCTION unsigned slot(unsigned index) {
    return index + index / 16;
}

/// What results are multiplied by, part for part. The Newton step mends a float division, which may be 2.5 ulp out.
FUNCTION pack target_scale(const struct line_job* job) {
    const real divisor = job->divisor;
    const real guess = 1 / divisor;
    const real scale = fma(fma(-divisor, guess, (real)1), guess, guess);
    return repeated(scale, job->conjugate_target ? -scale : scale);
}

FUNCTION pack source_sign(const struct line_job* job) {
    return repeated(1, job->conjugate_source ? -1 : 1);
}

/// One in-place pass. The table holds the radix's roots, then `span` twiddles for each value but the first.
FUNCTION void run_pass(LOCAL pack* line, struct share mine, struct line_step step, GLOBAL const pair* table,
                       unsigned radix) {
    pair roots[LARGEST_RADIX];
    FOR_RADIX(k, 1, radix) {
        roots[k] = table[k];
    }
    GLOBAL const pair* twiddles = table + radix;
    const unsigned block = radix * step.span;
    const struct division first = divide(mine.first, step.span);
    const struct division stride = divide(mine.stride, step.span);
    unsigned offset = first.remainder;
    for (unsigned start = first.quotient * block; start < step.length; start += stride.quotient * block) {
        pack v[LARGEST_RADIX];
        FOR_RADIX(k, 0, radix) {
            v[k] = line[slot(start + offset + k * step.span)];
        }
        if (step.options & twiddle_before) {
            FOR_RADIX(k, 1, radix) {
                v[k] = times(v[k], twiddles[(k - 1) * step.span + offset]);
            }
        }
        butterfly(v, radix, roots);
        if (step.options & twiddle_after) {
            FOR_RADIX(k, 1, radix) {
                v[k] = times(v[k], twiddles[(k - 1) * step.span + offset]);
            }
        }
        FOR_RADIX(k, 0, radix) {
            line[slot(start + offset + k * step.span)] = v[k];
        }
        offset += stride.remainder;
        if (offset >= step.span) {
            offset -= step.span;
            start += block;
        }
    }
}

FUNCTION void multiply(LOCAL pack* line, struct share mine, struct line_step step, GLOBAL const pair* factors) {
    const pack sign = repeated(1, step.options & conjugate_first ? -1 : 1);
    FOR_SHARE(i, mine, step.length) {
        line[slot(i)] = i < step.span ? times(line[slot(i)] * sign, factors[i]) : repeated(0, 0);
    }
}

/// step_untangle works on results, which lie at their `places`; step_tangle on input, which lies in order.
FUNCTION void untangle_line(LOCAL pack* line, struct share mine, struct line_step step, GLOBAL const pair* twiddles,
                            GLOBAL const unsigned* places) {
    const bool results = step.kind == step_untangle;
    FOR_SHARE(k, mine, step.length / 2 + 1) {
        LOCAL pack* low_slot = line + slot(results ? places[k] : k);
        LOCAL pack* high_slot = line + slot(results ? places[step.length - k] : step.length - k);
        pack low = *low_slot;
        pack high = k == 0 && results ? low : *high_slot;
        if (k == 0 && !results) {
            low = real_part(low);
            high = real_part(high);
        }
        untangle(&low, &high, twiddles[k]);
        *high_slot = high;
        *low_slot = low;
    }
}

FUNCTION void mirror(LOCAL pack* line, struct share mine, unsigned length) {
    FOR_SHARE(k, mine, length / 2 + 1) {
        const pack value = line[slot(k)];
        line[slot(k == 0 ? 0 : length - k)] = k == 0 ? real_part(value) : conjugated(value);
    }
}

FUNCTION void run_step(LOCAL pack* line, struct share mine, struct line_step step, GLOBAL const pair* table,
                       GLOBAL const unsigned* places) {
    switch (step.kind) {
    case 2: run_pass(line, mine, step, table, 2); break;
    case 3: run_pass(line, mine, step, table, 3); break;
    case 4: run_pass(line, mine, step, table, 4); break;
    case 5: run_pass(line, mine, step, table, 5); break;
    case 7: run_pass(line, mine, step, table, 7); break;
    case 8: run_pass(line, mine, step, table, 8); break;
    case step_multiply: multiply(line, mine, step, table); break;
    case step_mirror: mirror(line, mine, step.length); break;
    default: untangle_line(line, mine, step, table, places); break;
    }
}

/// Not unrolled, for set-up and the rarer kinds of line: that shortens the first build.
#define FOR_EACH_LANE(l) NO_UNROLL for (unsigned l = 0; l < LANES; ++l)

/// Lanes past the last line repeat it, here and in store_lines, which spares the loops a test.
FUNCTION void load_lines(LOCAL pack* line, struct share mine, const struct line_job* job, GLOBAL const real* source,
                         unsigned start, unsigned first_line) {
    GLOBAL const pair* pairs = (GLOBAL const pair*)source;
    const bool adjacent = job->source_line == 1 && first_line + LANES <= job->lines;
    const pack sign = source_sign(job);
    unsigned starts[LANES];
    FOR_EACH_LANE(l) {
        starts[l] = start + min(first_line + l, job->lines - 1) * job->source_line;
    }
    FOR_SHARE(j, mine, job->source_count) {
        const unsigned along = j * job->source_step;
        if (job->real_source) {
            FOR_EACH_LANE(l) {
                ((LOCAL pair*)(line + slot(j)))[l] = make_pair(1, 0) * source[starts[l] + along];
            }
        } else if (LANES > 1 && adjacent) {
            line[slot(j)] = load_pack(pairs + starts[0] + along) * sign;
        } else {
            pack_lanes value;
            FOR_LANES(l) {
                value.lane[l] = pairs[starts[l] + along];
            }
            line[slot(j)] = value.whole * sign;
        }
    }
}

FUNCTION void store_lines(LOCAL const pack* line, struct share mine, const struct line_job* job, GLOBAL real* target,
                          unsigned start, unsigned first_line, GLOBAL const unsigned* places,
                          GLOBAL const pair* factors) {
    GLOBAL pair* pairs = (GLOBAL pair*)target;
    const bool adjacent = divide(first_line, job->inner).remainder + LANES <= job->inner;
    const pack scale = target_scale(job);
    unsigned factor_starts[LANES];
    unsigned starts[LANES];
    FOR_EACH_LANE(l) {
        const struct division index = divide(min(first_line + l, job->lines - 1), job->inner);
        factor_starts[l] = index.quotient * job->target_count;
        starts[l] = start + factor_starts[l] * job->inner + index.remainder;
    }
    FOR_SHARE(k, mine, job->target_count) {
        const unsigned along = k * job->inner;
        LOCAL const pack* result = line + slot(places[k]);
        if (job->has_factors || job->real_target) {
            FOR_EACH_LANE(l) {
                const pair value = ((LOCAL const pair*)result)[l];
                if (job->real_target)
                    target[starts[l] + along] = value.x * scale.x;
                else
                    pairs[starts[l] + along] = pair_product(value, factors[factor_starts[l] + k]);
            }
        } else if (LANES > 1 && adjacent) {
            store_pack(*result * scale, pairs + starts[0] + along);
        } else {
            pack_lanes value;
            value.whole = *result * scale;
            FOR_LANES(l) {
                pairs[starts[l] + along] = value.lane[l];
            }
        }
    }
}

/// The passes leave result k at places[k]. With `factors`, this is a pass of a longer Stockham transform, and not
/// its last.
KERNEL transform_lines(struct line_job job, GLOBAL const real* source, GLOBAL real* target, GLOBAL const pair* factors,
                       GLOBAL const struct line_step* steps, GLOBAL const pair* table,
                       GLOBAL const unsigned* places SCRATCH_PARAMETER(pack, tile)) {
    SCRATCH(pack, tile);
    const unsigned tile_lines = job.packs * LANES;
    const struct division group = divide(group_index(), (job.lines + tile_lines - 1) / tile_lines);
    const unsigned lines_before = group.quotient * job.lines;
    const unsigned tile_start = group.remainder * tile_lines;

    struct share mine = share_of(job.packs, job.source_step == 1);
    load_lines(tile + mine.pack_index * job.pack_slots, mine, &job, source,
               job.source_start + lines_before * job.source_count, tile_start + mine.pack_index * LANES);
    group_barrier();

    mine = share_of(job.packs, true);
    for (unsigned i = 0; i < job.step_count; ++i) {
        const struct line_step step = steps[i];
        run_step(tile + mine.pack_index * job.pack_slots, mine, step, table + step.table, places);
        group_barrier();
    }

    mine = share_of(job.packs, job.inner == 1);
    const unsigned first_line = tile_start + mine.pack_index * LANES;
    if (first_line < job.lines)
        store_lines(tile + mine.pack_index * job.pack_slots, mine, &job, target,
                    job.target_start + lines_before * job.target_count, first_line, places, factors);
}
