// What the host tells the kernels. Read as C++, OpenCL C and CUDA, so every field has four bytes.

/// One launch over an array of batches × length × inner values, transformed along the middle.
struct line_job {
    /// Where the array starts, in values.
    unsigned source_start;
    unsigned target_start;
    /// Values that a line has in each array.
    unsigned source_count;
    unsigned target_count;
    /// The values are real, not complex.
    unsigned real_source;
    unsigned real_target;
    /// An inverse is a forward transform between two conjugations.
    unsigned conjugate_source;
    unsigned conjugate_target;
    unsigned divisor;
    unsigned inner;
    /// Whether the table of factors applies.
    unsigned has_factors;

    // transform_lines: value j of line l lies at l × source_line + j × source_step in its batch, and result k goes to
    // (l / inner) × target_count × inner + l % inner + k × inner.
    unsigned lines;
    unsigned source_line;
    unsigned source_step;
    unsigned step_count;
    /// Packs of lines that a work-group takes, a power of two, and the slots of local memory that each has.
    unsigned packs;
    unsigned pack_slots;

    // copy_lines and untangle_lines.
    unsigned batches;
    /// Lines that are shorter in the source go on as their own mirror image, not with zeros.
    unsigned mirrored;
};

/// A group's part of copy_lines and untangle_lines: enough that a group of one work-item is still worth starting.
enum { values_per_group = 2048 };

/// What transform_lines does to a line in local memory. A step's kind is one of these, or else a radix.
enum step_kind { step_multiply = 32, step_untangle, step_tangle, step_mirror };

enum step_option { twiddle_before = 1, twiddle_after = 2, conjugate_first = 4 };

struct line_step {
    unsigned kind;
    unsigned length;
    /// Between a butterfly's values, or the count of factors to multiply by.
    unsigned span;
    /// Where the step's values start in the table.
    unsigned table;
    unsigned options;
};

/// A batch of windows of audio.
struct window_job {
    unsigned windows;
    unsigned length;
    unsigned summed;
    unsigned is_complex;
    float edge_gain;
};

/// Where the fused kernels put rows, counted in the buffer's values. The pitch may be negative, modulo 2^32.
struct row_place {
    unsigned start;
    unsigned pitch;
};
