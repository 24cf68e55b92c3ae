// What the host tells the video kernels. Read as C++, OpenCL C and CUDA, so every field has four bytes.

struct pixel_component {
    /// In bytes.
    struct row_place rows;
    unsigned step;
    unsigned shift;
    unsigned mask;
    float weight;
};

struct pixel_job {
    unsigned width;
    unsigned height;
    unsigned word_bytes;
    unsigned big_endian;
    unsigned has_floats;
    unsigned component_count;
    struct pixel_component components[3];
    float black;
    unsigned remove_mean;

    // weigh_pixels.
    unsigned first_row;
    /// Turns a sum of weighted pixels into their mean.
    float mean_scale;
    /// Write each row's weighted and plain sums instead of its samples.
    unsigned sums_only;

    // frame_columns.
    /// Two neighbouring pixels, with all their components, can be read by one aligned load.
    unsigned whole_pixels;
};

enum spectrum_unit { in_decibels, in_magnitude, in_power, in_phase };

enum { range_padding = 16 };

/// What frame_rows writes: any of these.
enum row_result { centred_output = 1, half_bins = 2, half_power = 4 };

struct spectrum_job {
    unsigned width;
    unsigned height;
    /// Whether power is read from a buffer of its own, rather than worked out from the bins.
    unsigned has_power;
    float keep;
    unsigned results;
    struct row_place bins;

    struct row_place output;
    unsigned unit;
    /// The size of the spectrum in the output.
    unsigned columns;
    unsigned rows;
    /// A picture's table holds the palette, each column's first bin, each column's last bin, and then both for each
    /// row. The two lists for the columns go on for range_padding more entries.
    unsigned coloured;
    unsigned ranged;
    /// The most bins across that a value of the output covers.
    unsigned widest;
    float low;
    float steps_per_unit;

    /// The page around a picture, if its width is not 0, and the picture's place on it.
    struct row_place page;
    unsigned page_width;
    unsigned left;
    unsigned top;
};

/// The rows that a group takes in sum_power, as distances from DC, and in sum_correlation.
enum { distances_per_group = 4, correlation_rows = 16 };

struct measure_job {
    unsigned width;
    unsigned height;
    unsigned has_power;
    unsigned ring_count;
    /// sum_correlation: the point to look at, and the blur.
    float x;
    float y;
    float blur;
    /// find_highest: the count of values, the first one's index in the whole, and the first group's place for its
    /// result.
    unsigned count;
    unsigned first_index;
    unsigned first_result;
};

/// The groups of a launch of find_highest.
enum { search_groups = 64 };

struct highest_value {
    float value;
    unsigned index;
};
