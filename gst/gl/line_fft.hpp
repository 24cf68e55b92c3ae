// Fourier transforms by fragment shaders. A float texel holds a point of each of two complex lines.
#pragma once

#include "gst/gl/device.hpp"
#include "gst/gl/pass_plan.hpp"

#include <optional>

namespace kfft::gl {

enum class axis { rows, columns };

/// The forward transforms of many lines of any length. Other shaders are fused into both of its ends: the first pass
/// calls a `source` for its input, and the result is left as the last pass wrote it, for line_value() to read.
class line_fft {
public:
    /// `source` is GLSL, such as from_plane.glsl. Checks the plan against the CPU's answer, and throws
    /// kfft::backend_error if the driver gets it wrong.
    line_fft(device&, axis, int points, int lines, const std::string& source);

    /// The bytes of the textures that such a transform makes.
    [[nodiscard]] static double memory(const device&, int points, int lines);

    /// The uniforms are the source's. Calls `after_input`, if given, once it has drawn the pass that reads them.
    void run(std::span<const uniform> input, const std::function<void()>& after_input = {}) {
        run(first_, input, pairs_, after_input);
    }

    /// The GLSL that defines line_value(), and its uniforms.
    [[nodiscard]] std::string reader() const;
    [[nodiscard]] std::vector<uniform> result() const;
    /// Writes the result, times `scale`, to a texture with one complex number in a texel. `turn` -1 conjugates it.
    void write_plane(texture_id target, int lines, float scale, float turn) const;

private:
    struct pass {
        pass_shape shape;
        /// The length of the transforms that it joins.
        int done;
        /// Absent for the first pass, which has one for each source.
        program shader;
        std::optional<texture> twiddles;
        layer_target target;
    };
    /// For a length with a large prime factor, which becomes a convolution.
    struct bluestein {
        texture chirp;
        texture filter;
        program second_start;
    };

    [[nodiscard]] program compile(pass_shape, const std::string& source, bool is_first, bool is_chirped) const;
    [[nodiscard]] program compile_first(const std::string& source) const;
    [[nodiscard]] std::vector<uniform> output_of(const pass&) const;
    [[nodiscard]] extent area(int points, int lines) const;
    void run(program first, std::span<const uniform> input, int pairs, const std::function<void()>& after_input);
    void run_passes(program first, std::span<const uniform> input, int pairs, const std::function<void()>& after_input);
    void check_known_answer();

    device& gpu_;
    axis axis_;
    int points_;
    int pairs_;
    pass_plan plan_;
    std::vector<texture> work_;
    std::vector<pass> passes_;
    std::optional<bluestein> bluestein_;
    program first_;
    program to_plane_;
};

}  // namespace kfft::gl
