// How the shader FFT splits a line into passes.
#pragma once

#include <vector>

namespace kfft::gl {

/// A pass of radix gathers × outputs. A fragment writes `outputs` points, and each point is read `gathers` times.
struct pass_shape {
    int gathers = 1;
    int outputs = 1;
};

struct pass_plan {
    /// `most_outputs` is how many targets a fragment can write, at least 4.
    pass_plan(int points, int most_outputs);

    /// The length of the passes.
    int length;
    /// Whether a large prime factor calls for Bluestein's convolution, which is longer than the line.
    bool convolves;
    std::vector<pass_shape> passes;
};

}  // namespace kfft::gl
