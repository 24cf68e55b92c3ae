// Transforms a line whose length is known at compile time. The line lives in its work-items' registers, and local
// memory only exchanges it between the passes, which are Stockham's. The host defines:
//   LENGTH              of a line
//   RADIX_1 … RADIX_6   of the passes, each from 2 to 16, and 1 past the last
//   LAST_RADIX
//   ITEMS               work-items that share a line
//   LINES               lines that a group takes side by side, so GROUP_SIZE is LINES × ITEMS
//   VALUES              the most values that a work-item holds
//   PARTS               2 if local memory takes the real and the imaginary parts in turn, else 1

// Loops over a line's values belong in functions. In a kernel's own body, LLVM unrolls them too late to keep the values
// in registers.
#define FOR(i, end) UNROLL for (unsigned i = 0; i < (end); ++i)

/// cos and sin of 2πk/n for k from 1 to n / 2, for n of 3, 5, 7, 9, 11, 13 and 16 in turn.
TABLE float unit_circle[] = {
    -0.500000000F,
    0.866025404F,
    0.309016994F,
    0.951056516F,
    -0.809016994F,
    0.587785252F,
    0.623489802F,
    0.781831482F,
    -0.222520934F,
    0.974927912F,
    -0.900968868F,
    0.433883739F,
    0.766044443F,
    0.642787610F,
    0.173648178F,
    0.984807753F,
    -0.500000000F,
    0.866025404F,
    -0.939692621F,
    0.342020143F,
    0.841253533F,
    0.540640817F,
    0.415415013F,
    0.909631995F,
    -0.142314838F,
    0.989821442F,
    -0.654860734F,
    0.755749574F,
    -0.959492974F,
    0.281732557F,
    0.885456026F,
    0.464723172F,
    0.568064747F,
    0.822983866F,
    0.120536680F,
    0.992708874F,
    -0.354604887F,
    0.935016243F,
    -0.748510748F,
    0.663122658F,
    -0.970941817F,
    0.239315664F,
    0.923879533F,
    0.382683432F,
    0.707106781F,
    0.707106781F,
    0.382683432F,
    0.923879533F,
    0,
    1,
    -0.382683432F,
    0.923879533F,
    -0.707106781F,
    0.707106781F,
    -0.923879533F,
    0.382683432F,
    -1,
    0,
};

/// e^(-2πi·k/n), for one of those n or a divisor of 16. The arguments are constants, and so is the result.
FUNCTION pair root_of_unity(unsigned k, unsigned n) {
    const unsigned size = n % 2 == 0 ? 16 : n;
    const unsigned place = k * (size / n) % size;
    const unsigned rows_before = size == 16 ? 6 : size / 2 - 1;
    const unsigned entry = rows_before * (rows_before + 1) / 2 + (2 * place > size ? size - place : place) - 1;
    if (place == 0)
        return make_pair(1, 0);
    return make_pair(unit_circle[2 * entry],
                     2 * place > size ? unit_circle[2 * entry + 1] : -unit_circle[2 * entry + 1]);
}

FUNCTION pair rotated(pair value, unsigned k, unsigned n) {
    return k == 0 ? value : 4 * k == n ? times_minus_i(value) : times(value, root_of_unity(k, n));
}

/// For a prime, 4 or 8.
FUNCTION void small_transform(pair* v, unsigned radix) {
    pair roots[LARGEST_RADIX];
    FOR(k, radix) {
        roots[k] = root_of_unity(k, radix);
    }
    butterfly(v, radix, roots);
}

/// Other radices are a × b. Where the two differ they have no common factor, and Good's indexing spares the twiddles.
FUNCTION void transform_values(pair* v, unsigned radix) {
    const unsigned a = radix == 9 || radix == 15 ? 3 : radix == 12 || radix == 16 ? 4 : radix % 4 == 2 ? 2 : radix;
    const unsigned b = radix / a;
    pair grid[LARGEST_RADIX];
    FOR(j, b) {
        pair part[LARGEST_RADIX];
        FOR(i, a) {
            part[i] = v[(b * i + (a == b ? j : a * j)) % radix];
        }
        small_transform(part, a);
        FOR(k, a) {
            grid[k * b + j] = a == b ? rotated(part[k], k * j, radix) : part[k];
        }
    }
    FOR(k, b > 1 ? a : 0) {
        small_transform(grid + k * b, b);
    }
    FOR(k, radix) {
        v[k] = grid[k % a * b + (a == b ? k / a : k % b)];
    }
}

/// A line's work-items take `count` tasks in turns. This is the present one's task in a turn.
FUNCTION unsigned task(unsigned turn) {
    return item_index() / LINES + turn * ITEMS;
}

#define TURNS(count) (((count) + ITEMS - 1) / ITEMS)
#define FOR_TASKS(turn, count) FOR(turn, TURNS(count)) if ((turn + 1) * ITEMS <= (count) || task(turn) < (count))

/// A task of a pass is a butterfly, whose value r lies in v[turn × radix + r] and at this place in the line.
#define FOR_VALUES(turn, r, radix) FOR_TASKS(turn, LENGTH / (radix)) FOR(r, radix)
#define PLACE(turn, r, radix) (task(turn) + (r) * (LENGTH / (radix)))

#if PARTS == 1
typedef pair cell;
#define get_part(value, part) (value)
#define set_part(value, part, from) ((value) = (from))
#else
typedef float cell;
#define get_part(value, part) ((part) == 0 ? (value).x : (value).y)
#define set_part(value, part, from) ((value) = (part) == 0 ? make_pair(from, 0) : make_pair((value).x, from))
#endif

FUNCTION LOCAL cell* own_line(LOCAL cell* tile) {
    return tile + item_index() % LINES;
}

/// Hands the results of a pass of `radix`, which came after passes of `done` in all, to a pass of `next`.
FUNCTION void exchange(pair* v, LOCAL cell* line, unsigned done, unsigned radix, unsigned next) {
    // The first pass writes with a stride of its radix. Only an odd stride spreads over the memory banks.
    const unsigned gap = done == 1 && radix % 2 == 0 ? 1 : 0;
    pair taken[VALUES];
    FOR(part, PARTS) {
        group_barrier();
        FOR_VALUES(turn, r, radix) {
            const unsigned offset = task(turn) % done;
            const unsigned start = (task(turn) - offset) * (radix + gap) + offset;
            (line + start * LINES)[r * done * LINES] = get_part(v[turn * radix + r], part);
        }
        group_barrier();
        // Work-items with no task need values too. If theirs were undefined, ptxas would hold registers for them from
        // the kernel's start.
        FOR(i, part == 0 ? VALUES : 0) {
            taken[i] = make_pair(0, 0);
        }
        FOR_VALUES(turn, r, next) {
            // task / radix. A real division would be paired with the twiddles' remainder, as in lines.cl.
            const unsigned start = task(turn) + gap * (task(turn) * ((1U << 18) / radix + 1) >> 18);
            const unsigned stride = LENGTH / next + gap * (LENGTH / next / radix);
            set_part(taken[turn * next + r], part, (line + start * LINES)[r * stride * LINES]);
        }
    }
    FOR(i, TURNS(LENGTH / next) * next) {
        v[i] = taken[i];
    }
}

/// The table has e^(-2πi·rk/(done × radix)) at r × done + k - RADIX_1, for r from 1 and k below `done`.
FUNCTION void later_pass(pair* v, LOCAL cell* line, GLOBAL const pair* twiddles, unsigned done, unsigned before,
                         unsigned radix) {
    exchange(v, line, done / before, before, radix);
    FOR_TASKS(turn, LENGTH / radix) {
        GLOBAL const pair* own = twiddles + task(turn) % done;
        FOR(r, radix - 1) {
            v[turn * radix + r + 1] = times(v[turn * radix + r + 1], own[(r + 1) * done - RADIX_1]);
        }
        transform_values(v + turn * radix, radix);
    }
}

/// Takes the values of a pass of RADIX_1, and leaves the results as those of a pass of LAST_RADIX.
FUNCTION void transform_line(pair* v, LOCAL cell* line, GLOBAL const pair* twiddles) {
    FOR_TASKS(turn, LENGTH / RADIX_1) {
        transform_values(v + turn * RADIX_1, RADIX_1);
    }
#if RADIX_2 > 1
    later_pass(v, line, twiddles, RADIX_1, RADIX_1, RADIX_2);
#endif
#if RADIX_3 > 1
    later_pass(v, line, twiddles, RADIX_1 * RADIX_2, RADIX_2, RADIX_3);
#endif
#if RADIX_4 > 1
    later_pass(v, line, twiddles, RADIX_1 * RADIX_2 * RADIX_3, RADIX_3, RADIX_4);
#endif
#if RADIX_5 > 1
    later_pass(v, line, twiddles, RADIX_1 * RADIX_2 * RADIX_3 * RADIX_4, RADIX_4, RADIX_5);
#endif
#if RADIX_6 > 1
    later_pass(v, line, twiddles, LENGTH / RADIX_6, RADIX_5, RADIX_6);
#endif
}

/// Every work-item gets the result. `scratch` has a float for each.
FUNCTION float sum_over_group(float value, LOCAL float* scratch) {
    const unsigned gatherers = GROUP_SIZE < 16 ? GROUP_SIZE : 16;
    group_barrier();
    scratch[item_index()] = value;
    group_barrier();
    if (item_index() < gatherers) {
        for (unsigned i = item_index() + gatherers; i < GROUP_SIZE; i += gatherers)
            value += scratch[i];
        scratch[item_index()] = value;
    }
    group_barrier();
    float sum = 0;
    FOR(i, gatherers) {
        sum += scratch[i];
    }
    return sum;
}
