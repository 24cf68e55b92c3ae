// A real transform of WIDTH × HEIGHT values, both even, in two launches. The columns go first, two neighbours to a
// complex line, and leave rows 0 to HEIGHT / 2 of their transforms in `middle`. A group then transforms one of those
// rows, which gives a whole row of the spectrum and its mirror image. The host defines ALONG_COLUMNS or ALONG_ROWS.

#ifdef ALONG_COLUMNS

#define COLUMN_PAIRS (WIDTH / 2)

FUNCTION bool has_columns() {
    return COLUMN_PAIRS % LINES == 0 || group_index() * LINES + item_index() % LINES < COLUMN_PAIRS;
}

/// Work-items past the last pair of columns repeat it.
FUNCTION unsigned column_pair() {
    return has_columns() ? group_index() * LINES + item_index() % LINES : COLUMN_PAIRS - 1;
}

/// Takes the results of transform_line apart into those of the two columns, and multiplies each by its gain.
FUNCTION void store_columns(const pair* v, LOCAL cell* line, pair gains, GLOBAL float4* middle) {
    pair low[TURNS(HEIGHT / 2 + 1)];
    pair high[TURNS(HEIGHT / 2 + 1)];
    FOR(part, PARTS) {
        group_barrier();
        FOR_VALUES(turn, r, LAST_RADIX) {
            (line + task(turn) * LINES)[r * (HEIGHT / LAST_RADIX) * LINES] = get_part(v[turn * LAST_RADIX + r], part);
        }
        group_barrier();
        // As in exchange().
        FOR(turn, part == 0 ? TURNS(HEIGHT / 2 + 1) : 0) {
            low[turn] = high[turn] = make_pair(0, 0);
        }
        FOR_TASKS(turn, HEIGHT / 2 + 1) {
            const unsigned k = task(turn);
            set_part(low[turn], part, line[k * LINES]);
            set_part(high[turn], part, line[(turn == 0 && k == 0 ? 0 : HEIGHT - k) * LINES]);
        }
    }
    if (!has_columns())
        return;
    const float4 scale = make_quad(gains.x, gains.x, gains.y, gains.y) * make_quad(0.5F, 0.5F, 0.5F, 0.5F);
    FOR_TASKS(turn, HEIGHT / 2 + 1) {
        const pair p = low[turn];
        const pair q = high[turn];
        middle[task(turn) * COLUMN_PAIRS + column_pair()] =
            make_quad(p.x + q.x, p.y - q.y, p.y + q.y, q.x - p.x) * scale;
    }
}

#else

FUNCTION void load_row(pair* v, GLOBAL const pair* middle) {
    FOR_VALUES(turn, r, RADIX_1) {
        v[turn * RADIX_1 + r] = (middle + (group_index() * WIDTH + task(turn)))[r * (WIDTH / RADIX_1)];
    }
}

/// Whether result r of a butterfly, at place u, lies before `limit`. For all r but one, that is known at compile time.
FUNCTION bool lies_before(unsigned r, unsigned u, unsigned limit) {
    return (r + 1) * (WIDTH / LAST_RADIX) <= limit || (r * (WIDTH / LAST_RADIX) < limit && u < limit);
}

/// Rows 0 and HEIGHT / 2 are their own mirror images.
FUNCTION bool has_mirror_row() {
    return group_index() != 0 && group_index() != HEIGHT / 2;
}

// The half spectrum has HEIGHT rows of WIDTH / 2 + 1 bins. It holds a result in the group's own row, or its conjugate
// in the mirror row, or both.
FUNCTION bool is_in_own_row(unsigned r, unsigned u) {
    return lies_before(r, u, WIDTH / 2 + 1);
}
FUNCTION bool is_in_mirror_row(unsigned r, unsigned u) {
    return has_mirror_row() && (lies_before(r, u, 1) || !lies_before(r, u, WIDTH / 2));
}
FUNCTION unsigned own_index(struct row_place rows, unsigned u) {
    return rows.start + group_index() * rows.pitch + u;
}
FUNCTION unsigned mirror_index(struct row_place rows, unsigned r, unsigned u) {
    return rows.start + (HEIGHT - group_index()) * rows.pitch + (lies_before(r, u, 1) ? 0 : WIDTH - u);
}

FUNCTION void store_bins(const pair* v, struct row_place rows, GLOBAL pair* bins) {
    FOR_VALUES(turn, r, LAST_RADIX) {
        const unsigned u = PLACE(turn, r, LAST_RADIX);
        if (is_in_own_row(r, u))
            bins[own_index(rows, u)] = v[turn * LAST_RADIX + r];
        if (is_in_mirror_row(r, u))
            bins[mirror_index(rows, r, u)] = conjugated(v[turn * LAST_RADIX + r]);
    }
}

#endif
