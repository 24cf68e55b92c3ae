// The first launch of a fused frame: from stored pixels through the window to the columns' transforms. The host
// defines:
//   COMPONENTS, WORD_BYTES, HIGH_BYTE_FIRST, and STEP_n, SHIFT_n and MASK_n for components 0 to 2
//   PIXEL_BYTES    the step, if two pixels with all their components could be one load; else 0
//   MEASURES_LUMA  whether each group also writes the plain sum of its luma

#define OF_COMPONENT(name, c) ((c) == 0 ? name##_0 : (c) == 1 ? name##_1 : name##_2)

struct planes {
    GLOBAL const unsigned char* of[3];
};

/// With one component, this is its stored value, and the weight waits until the columns are stored. The explicit fma
/// makes equal pixels give equal results wherever this is inlined.
FUNCTION float luma_of(const struct pixel_job* job, const unsigned* stored) {
    float luma = (float)(stored[0] >> SHIFT_0 & MASK_0);
    if (COMPONENTS > 1)
        luma *= job->components[0].weight;
    FOR(c, COMPONENTS - 1) {
        const unsigned value = stored[c + 1] >> OF_COMPONENT(SHIFT, c + 1) & OF_COMPONENT(MASK, c + 1);
        luma = fma((float)value, job->components[c + 1].weight, luma);
    }
    return luma;
}

/// Byte by byte, so at any alignment.
FUNCTION float read_pixel(const struct pixel_job* job, const struct planes* planes, unsigned x, unsigned y) {
    unsigned stored[3];
    FOR(c, COMPONENTS) {
        const struct row_place rows = job->components[c].rows;
        GLOBAL const unsigned char* bytes = planes->of[c] + (rows.start + y * rows.pitch + x * OF_COMPONENT(STEP, c));
        stored[c] = 0;
        FOR(i, WORD_BYTES) {
            stored[c] |= (unsigned)bytes[i] << 8 * (HIGH_BYTE_FIRST ? WORD_BYTES - 1 - i : i);
        }
    }
    return luma_of(job, stored);
}

#if PIXEL_BYTES > 0
/// `pixel` starts with a pixel's bytes. A component's start tells which of them are its own.
FUNCTION float unpack_pixel(const struct pixel_job* job, unsigned pixel) {
    unsigned stored[3];
    FOR(c, COMPONENTS) {
        const unsigned offset = WORD_BYTES == PIXEL_BYTES ? 0 : job->components[c].rows.start % PIXEL_BYTES;
        stored[c] = pixel >> 8 * offset & 0xffffffffU >> (32 - 8 * WORD_BYTES);
    }
    return luma_of(job, stored);
}

FUNCTION pair read_two_pixels(const struct pixel_job* job, GLOBAL const unsigned char* plane, unsigned y) {
    const struct row_place rows = job->components[0].rows;
    GLOBAL const unsigned char* bytes =
        plane + ((rows.start & ~(PIXEL_BYTES - 1U)) + 2 * PIXEL_BYTES * column_pair() + y * rows.pitch);
#if PIXEL_BYTES == 4
    const uint2 both = *(GLOBAL const uint2*)bytes;
    return make_pair(unpack_pixel(job, both.x), unpack_pixel(job, both.y));
#else
    const unsigned both = PIXEL_BYTES == 1 ? *(GLOBAL const unsigned short*)bytes : *(GLOBAL const unsigned*)bytes;
    return make_pair(unpack_pixel(job, both), unpack_pixel(job, both >> 8 * PIXEL_BYTES));
#endif
}
#endif

FUNCTION void read_columns(pair* v, const struct pixel_job* job, const struct planes* planes) {
#if PIXEL_BYTES > 0
    // The bytes of the last pixel that hold no component may lie past the frame's end.
    const bool stays_inside = WORD_BYTES == PIXEL_BYTES || (group_index() + 1) * LINES < COLUMN_PAIRS;
    if (job->whole_pixels && stays_inside) {
        FOR_VALUES(turn, r, RADIX_1) {
            v[turn * RADIX_1 + r] = read_two_pixels(job, planes->of[0], PLACE(turn, r, RADIX_1));
        }
        return;
    }
#endif
    FOR_VALUES(turn, r, RADIX_1) {
        const unsigned y = PLACE(turn, r, RADIX_1);
        v[turn * RADIX_1 + r] =
            make_pair(read_pixel(job, planes, 2 * column_pair(), y), read_pixel(job, planes, 2 * column_pair() + 1, y));
    }
}

#define PROBES (GROUP_SIZE < 32 ? GROUP_SIZE : 32)

/// One of the pixels, scattered over the middle of the frame, that every group takes to estimate the mean.
FUNCTION float read_probe(const struct pixel_job* job, const struct planes* planes) {
    const unsigned i = item_index();
    if (i >= PROBES)
        return 0;
    return read_pixel(job, planes, WIDTH / 8 + i * 13 % 32 * (3 * WIDTH) / 128,
                      HEIGHT / 8 + i * (3 * HEIGHT) / (4 * PROBES));
}

/// frame_rows takes off what is left of the mean, with an error in proportion to it, so the closer this is the better.
/// It is the same in every group, and exact for a flat frame.
FUNCTION float estimate_mean(float probe, LOCAL float* scratch) {
    if (item_index() < PROBES)
        scratch[item_index()] = probe;
    group_barrier();
    if (item_index() == 0) {
        float excess = 0;
        FOR(i, PROBES - 1) {
            excess += scratch[i + 1] - probe;
        }
        scratch[0] = probe + excess * (1.0F / PROBES);
    }
    group_barrier();
    return scratch[0];
}

FUNCTION void read_row_weights(float* own, GLOBAL const float* row_weights) {
    FOR_VALUES(turn, r, RADIX_1) {
        own[turn * RADIX_1 + r] = (row_weights + task(turn))[r * (HEIGHT / RADIX_1)];
    }
}

FUNCTION float own_sum(const pair* v) {
    float sum = 0;
    FOR_VALUES(turn, r, RADIX_1) {
        sum = sum + v[turn * RADIX_1 + r].x + v[turn * RADIX_1 + r].y;
    }
    return has_columns() ? sum : 0;
}

FUNCTION void weigh_columns(pair* v, float origin, const float* row_weights) {
    FOR_VALUES(turn, r, RADIX_1) {
        v[turn * RADIX_1 + r] = (v[turn * RADIX_1 + r] - make_pair(origin, origin)) * row_weights[turn * RADIX_1 + r];
    }
}

/// `weights` are those of the columns and then those of the rows.
KERNEL frame_columns(struct pixel_job job, GLOBAL const unsigned char* first_plane,
                     GLOBAL const unsigned char* second_plane, GLOBAL const unsigned char* third_plane,
                     GLOBAL const float* weights, GLOBAL const pair* twiddles, GLOBAL float* luma_sums,
                     GLOBAL float4* middle SCRATCH_PARAMETER(cell, tile)) {
    SCRATCH(cell, tile);
    struct planes planes;
    planes.of[0] = first_plane;
    planes.of[1] = second_plane;
    planes.of[2] = third_plane;
    const float gain = COMPONENTS == 1 ? job.components[0].weight : 1;

    // All loads start before the first barrier, so that they are in flight together.
    const float probe = read_probe(&job, &planes);
    pair v[VALUES];
    read_columns(v, &job, &planes);
    float row_weights[VALUES];
    read_row_weights(row_weights, weights + WIDTH);
    const float estimate = estimate_mean(probe, (LOCAL float*)tile);
#if MEASURES_LUMA
    const float total = sum_over_group(own_sum(v), (LOCAL float*)tile);
    if (item_index() == 0)
        luma_sums[group_index()] = total * gain;
#endif
    weigh_columns(v, job.remove_mean ? estimate : job.black, row_weights);
    transform_line(v, own_line(tile), twiddles);
    store_columns(v, own_line(tile), ((GLOBAL const pair*)weights)[column_pair()] * gain, middle);
}
