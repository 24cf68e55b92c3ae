// Complex arithmetic on packs, and the small transforms that longer ones are made of.

#ifndef LARGEST_RADIX
#define LARGEST_RADIX 8
#endif

typedef union {
    pack whole;
    pair lane[LANES];
} pack_lanes;

#define FOR_LANES(l) UNROLL for (unsigned l = 0; l < LANES; ++l)

/// Not a product with zero, which would let a NaN through.
FUNCTION pack real_part(pack a) {
    pack_lanes parts;
    parts.whole = a;
    FOR_LANES(l) {
        parts.lane[l].y = 0;
    }
    return parts.whole;
}

FUNCTION pack conjugated(pack a) {
    return a * repeated(1, -1);
}

FUNCTION pack times_minus_i(pack a) {
    return conjugated(swapped(a));
}

FUNCTION pack times(pack a, pair w) {
    return a * w.x - times_minus_i(a) * w.y;
}

FUNCTION pair pair_product(pair a, pair b) {
    return a * b.x + make_pair(a.y, a.x) * make_pair(-b.y, b.y);
}

FUNCTION void butterfly_2(pack* a, pack* b) {
    const pack sum = *a + *b;
    *b = *a - *b;
    *a = sum;
}

FUNCTION void butterfly_4(pack* v) {
    butterfly_2(v, v + 2);
    butterfly_2(v + 1, v + 3);
    const pack turned = times_minus_i(v[3]);
    const pack middle = v[0] - v[1];
    v[0] = v[0] + v[1];
    v[1] = v[2] + turned;
    v[3] = v[2] - turned;
    v[2] = middle;
}

FUNCTION void butterfly_8(pack* v, const pair* roots) {
    pack even[4];
    pack odd[4];
    UNROLL for (unsigned j = 0; j < 4; ++j) {
        even[j] = v[j] + v[j + 4];
        odd[j] = v[j] - v[j + 4];
    }
    odd[1] = (times_minus_i(odd[1]) + odd[1]) * roots[1].x;
    odd[2] = times_minus_i(odd[2]);
    odd[3] = (times_minus_i(odd[3]) - odd[3]) * roots[1].x;
    butterfly_4(even);
    butterfly_4(odd);
    UNROLL for (unsigned k = 0; k < 4; ++k) {
        v[2 * k] = even[k];
        v[2 * k + 1] = odd[k];
    }
}

// These loops run to a constant and test the radix inside, so they unroll even in compilers that try before inlining.
#define FOR_RADIX(j, first, end) UNROLL for (unsigned j = (first); j < LARGEST_RADIX; ++j) if (j < (end))
#define FOR_HALF_RADIX(j, radix) UNROLL for (unsigned j = 1; j < LARGEST_RADIX / 2; ++j) if (2 * j < (radix))

/// Results k and radix - k share their products, as values j and radix - j share their cosines.
FUNCTION void butterfly_odd(pack* v, unsigned radix, const pair* roots) {
    pack sums[LARGEST_RADIX / 2];
    pack differences[LARGEST_RADIX / 2];
    const pack first = v[0];
    FOR_HALF_RADIX(j, radix) {
        sums[j] = v[j] + v[radix - j];
        differences[j] = times_minus_i(v[radix - j] - v[j]);
        v[0] = v[0] + sums[j];
    }
    FOR_HALF_RADIX(k, radix) {
        pack cosines = first + sums[1] * roots[k].x;
        pack sines = differences[1] * roots[k].y;
        FOR_HALF_RADIX(j, radix) {
            if (j > 1) {
                cosines = cosines + sums[j] * roots[j * k % radix].x;
                sines = sines + differences[j] * roots[j * k % radix].y;
            }
        }
        v[k] = cosines + sines;
        v[radix - k] = cosines - sines;
    }
}

/// `radix` is a constant wherever this is inlined, and `roots` are its roots of unity.
FUNCTION void butterfly(pack* v, unsigned radix, const pair* roots) {
    if (radix == 2)
        butterfly_2(v, v + 1);
    else if (radix == 4)
        butterfly_4(v);
    else if (radix == 8)
        butterfly_8(v, roots);
    else
        butterfly_odd(v, radix, roots);
}

/// Turns bins k and n - k of n complex values into those of the 2n real values that they hold, given
/// w = e^(-πi·k/n). On conjugated values it is its own inverse.
FUNCTION void untangle(pack* low, pack* high, pair w) {
    const pack mirror = conjugated(*high);
    const pack even = (*low + mirror) * (real)0.5F;
    const pack odd = times(*low - mirror, make_pair(w.y, -w.x) * (real)0.5F);
    *low = even + odd;
    *high = conjugated(even - odd);
}
