// The start of a frame's way through the general kernels: stored pixels to weighted samples. A group takes a row.

/// Lanes past the row's end repeat its last pixel.
FUNCTION words gather_words(const struct pixel_job* job, GLOBAL const unsigned char* row, unsigned step, unsigned x,
                            unsigned bytes) {
    words found = 0;
    NO_UNROLL for (unsigned byte = 0; byte < bytes; ++byte) {
        span_lanes part;
        UNROLL FOR_SPAN_LANES(l) {
            part.word[l] = row[min(x + l, job->width - 1) * step + byte];
        }
        found |= part.bits << 8 * (job->big_endian ? bytes - 1 - byte : byte);
    }
    return found;
}

FUNCTION floats value_of(const struct pixel_job* job, struct pixel_component component, words found) {
    span_lanes stored;
    stored.bits = found;
    return job->has_floats ? stored.whole : to_floats(found >> component.shift & component.mask);
}

FUNCTION floats read_component(const struct pixel_job* job, struct pixel_component component,
                               GLOBAL const unsigned char* row, unsigned x) {
    words found;
    if (job->word_bytes == 1 && component.step == 1 && x + SPAN <= job->width)
        found = to_words(load_span(row + x));
    else if (SPAN == 1 && job->word_bytes == 1)
        found = gather_words(job, row, component.step, x, 1);
    else
        found = gather_words(job, row, component.step, x, job->word_bytes);
    return value_of(job, component, found);
}

/// One component in one row. Values count from `origin`, so that a flat frame is exactly 0 once its mean is gone.
struct component_row {
    GLOBAL const unsigned char* bytes;
    float origin;
};

FUNCTION struct component_row find_row(const struct pixel_job* job, struct pixel_component component,
                                       GLOBAL const unsigned char* plane, unsigned y) {
    unsigned first = 0;
    NO_UNROLL for (unsigned byte = 0; byte < job->word_bytes; ++byte) first =
        first << 8 | plane[component.rows.start + (job->big_endian ? byte : job->word_bytes - 1 - byte)];
    struct component_row row;
    row.bytes = plane + (component.rows.start + y * component.rows.pitch);
    span_lanes value;
    value.whole = value_of(job, component, (words)(first));
    row.origin = job->remove_mean ? value.lane[0] : 0;
    return row;
}

FUNCTION floats first_lanes(floats values, unsigned count) {
    span_lanes kept;
    kept.whole = values;
    for (unsigned l = count; l < SPAN; ++l)
        kept.lane[l] = 0;
    return kept.whole;
}

// On a GPU the job's components must be indexed by constants, or the whole job moves to slow memory. On a CPU that does
// no harm, and a loop builds sooner.
#if SPAN == 1
#define FOR_COMPONENTS(c) UNROLL for (unsigned c = 0; c < 3; ++c) if (c < job.component_count)
#else
#define FOR_COMPONENTS(c) NO_UNROLL for (unsigned c = 0; c < job.component_count; ++c)
#endif

/// Runs once for the rows' sums, if they are wanted, and once for the samples. The weights and the weighted sums go on
/// with zeros to a whole span.
KERNEL weigh_pixels(struct pixel_job job, GLOBAL const unsigned char* first_plane,
                    GLOBAL const unsigned char* second_plane, GLOBAL const unsigned char* third_plane,
                    GLOBAL const float* column_weights, GLOBAL const float* row_weights, GLOBAL float* weighted_sums,
                    GLOBAL float* luma_sums, GLOBAL unsigned* samples SCRATCH_PARAMETER(float, partial)) {
    SCRATCH(float, partial);
    const unsigned y = job.first_row + group_index();
    const float row_weight = row_weights[y];

    float offset = job.remove_mean ? 0 : job.black;
    floats sum = 0;
    floats excess = 0;
    if (job.remove_mean && !job.sums_only) {
        FOR_SPANS(each, job.height) {
            add_to(&sum, &excess, load_span(weighted_sums + each));
        }
        offset = group_sum(lane_sum(sum), partial) * job.mean_scale;
    }

    struct component_row stored[3];
    float origin = 0;
    FOR_COMPONENTS(c) {
        stored[c] = find_row(&job, job.components[c], c == 0 ? first_plane : c == 1 ? second_plane : third_plane, y);
        origin += stored[c].origin * job.components[c].weight;
    }
    floats plain_sum = 0;
    FOR_SPANS(x, job.width) {
        floats luma = 0;
        FOR_COMPONENTS(c) {
            luma += (read_component(&job, job.components[c], stored[c].bytes, x) - stored[c].origin) *
                    job.components[c].weight;
        }
        span_lanes weighted;
        weighted.whole = (luma - offset) * (load_span(column_weights + x) * row_weight);
        if (job.sums_only) {
            add_to(&sum, &excess, weighted.whole);
            plain_sum += x + SPAN <= job.width ? luma : first_lanes(luma, job.width - x);
        } else {
            store_in_row(weighted, samples + group_index() * job.width, x, job.width);
        }
    }

    if (job.sums_only) {
        const float weighted_total = group_sum(lane_sum(sum), partial);
        const float plain_total = group_sum(lane_sum(plain_sum), partial);
        if (item_index() == 0) {
            weighted_sums[y] = weighted_total;
            luma_sums[y] = plain_total + origin * job.width;
        }
    }
}
