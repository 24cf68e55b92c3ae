#include "gst/gl/line_fft.hpp"

#include "fft/roots.hpp"
#include "kernels/glsl/shaders.hpp"

#include <kfft/engine.hpp>
#include <kfft/error.hpp>

#include <algorithm>
#include <complex>
#include <locale>
#include <random>
#include <sstream>

namespace kfft::gl {
namespace {

using complex = std::complex<float>;
using complex_f64 = std::complex<double>;

int pairs_of(int lines) {
    return (lines + 1) / 2;
}

/// The array textures that a plan's passes write. A pass shares the texture of an earlier one where that saves memory.
struct work_layout {
    struct shape {
        int points;
        int layers;

        [[nodiscard]] int volume() const { return points * layers; }
    };

    explicit work_layout(const pass_plan& plan) {
        for (const pass_shape& pass : plan.passes) {
            const shape own{plan.length / pass.outputs, pass.outputs};
            const auto joined = [&](shape other) {
                return shape{std::max(own.points, other.points), std::max(own.layers, other.layers)};
            };
            const auto may_share = [&](std::size_t index) {
                // A convolution's second transform starts from the result of its first.
                const bool feeds_first = plan.convolves && &pass == &plan.passes.back();
                return index != target_of.back() && !(feeds_first && index == 0) &&
                       joined(textures[index]).volume() < textures[index].volume() + own.volume();
            };
            std::size_t index = 0;
            while (index < textures.size() && !may_share(index))
                ++index;
            if (index == textures.size())
                textures.push_back(own);
            textures[index] = joined(textures[index]);
            target_of.push_back(index);
        }
    }

    std::vector<shape> textures;
    std::vector<std::size_t> target_of;
};

/// As stockham.frag describes them.
texture make_twiddles(const device& gpu, pass_shape pass, int done) {
    const std::size_t span = std::size_t(pass.gathers) * done;
    const detail::unit_roots roots(span * pass.outputs);
    std::vector<std::array<complex, 2>> table;
    for (int gather = 0; gather < pass.gathers; ++gather)
        for (int t = gather * pass.outputs; t < (gather + 1) * pass.outputs; t += 2)
            for (std::size_t j = 0; j < span; ++j)
                table.push_back({complex(roots[t * j]), complex(roots[(t + 1) * j])});
    return {gpu, texel::four_floats, {int(span), int(table.size() / span)}, table.data()};
}

/// For long_entry().
texture make_long_table(const device& gpu, const std::vector<complex_f64>& values) {
    constexpr int row = 1024;
    const extent size{std::min(row, int(values.size())), (int(values.size()) + row - 1) / row};
    std::vector<complex> table(values.begin(), values.end());
    table.resize(size.area());
    return {gpu, texel::two_floats, size, table.data()};
}

std::vector<complex_f64> chirp_of(std::size_t points) {
    const detail::unit_roots roots(2 * points);
    std::vector<complex_f64> chirp(points);
    for (std::size_t i = 0; i < points; ++i)
        chirp[i] = complex_f64(roots[i * i]);
    return chirp;
}

/// The conjugate of the spectrum of Bluestein's filter, with the inverse transform's scale.
std::vector<complex_f64> filter_of(const std::vector<complex_f64>& chirp, std::size_t length) {
    std::vector<complex_f64> filter(length);
    for (std::size_t i = 0; i < chirp.size(); ++i)
        filter[i] = filter[(length - i) % length] = chirp[i] / static_cast<double>(length);
    engine<complex_f64>().transform_1d(std::span(filter));
    return filter;
}

/// What stockham.frag needs for a butterfly of this size.
std::string butterfly_text(int outputs) {
    const detail::unit_roots roots(outputs);
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(9);
    text << std::fixed << "const vec2 roots[OUTPUTS] = vec2[](";
    for (int k = 0; k < outputs; ++k)
        text << (k > 0 ? ", " : "") << "vec2(" << double(roots[k].real()) << ", " << double(roots[k].imag()) << ")";
    text << ");\n#define WRITE_RESULTS";
    for (int m = 0; m < outputs; ++m)
        text << " result[" << m << "] = butterfly(" << m << ");";
    return text.str() + "\n";
}

}  // namespace

line_fft::line_fft(device& gpu, axis along, int points, int lines, const std::string& source)
    : gpu_(gpu), axis_(along), points_(points), pairs_(pairs_of(lines)), plan_(points, gpu.most_targets()) {
    const work_layout layout(plan_);
    for (const work_layout::shape& shape : layout.textures)
        work_.push_back(texture::array(gpu, area(shape.points, pairs_), shape.layers));
    int done = 1;
    for (const pass_shape shape : plan_.passes) {
        const bool is_first = passes_.empty();
        passes_.push_back({shape, done, is_first ? program{} : compile(shape, reader(), false, false), std::nullopt,
                           layer_target(gpu, work_[layout.target_of[passes_.size()]].id(), shape.outputs)});
        if (shape.gathers * done > 1)
            passes_.back().twiddles.emplace(make_twiddles(gpu, shape, done));
        done *= shape.gathers * shape.outputs;
    }
    if (plan_.convolves) {
        const std::vector<complex_f64> chirp = chirp_of(points);
        bluestein_.emplace(bluestein{make_long_table(gpu, chirp), make_long_table(gpu, filter_of(chirp, plan_.length)),
                                     compile(plan_.passes[0], reader().append(shaders::from_lines), true, false)});
    }
    first_ = compile_first(source);
    to_plane_ = gpu.compile({reader(), shaders::to_plane});
    check_known_answer();
}

double line_fft::memory(const device& gpu, int points, int lines) {
    double texels = 0;
    for (const work_layout::shape& shape : work_layout(pass_plan(points, gpu.most_targets())).textures)
        texels += static_cast<double>(shape.volume()) * pairs_of(lines);
    return texels * 2 * sizeof(complex);
}

program line_fft::compile(pass_shape shape, const std::string& source, bool is_first, bool is_chirped) const {
    return gpu_.compile({source, butterfly_text(shape.outputs), shaders::stockham},
                        {{"OUTPUTS", shape.outputs},
                         {"FIRST", is_first},
                         {"CHIRPED", is_chirped},
                         {"TWIDDLED", !is_first || shape.gathers > 1}});
}

program line_fft::compile_first(const std::string& source) const {
    return compile(plan_.passes[0], source, true, plan_.convolves);
}

std::string line_fft::reader() const {
    return std::string("#define CONVOLVED ").append(plan_.convolves ? "1\n" : "0\n").append(shaders::line_value);
}

extent line_fft::area(int points, int lines) const {
    return axis_ == axis::rows ? extent{points, lines} : extent{lines, points};
}

std::vector<uniform> line_fft::output_of(const pass& each) const {
    return {{"lines", each.target.layers()},
            {"lines_direction", area(1, 0)},
            {"lines_span", each.shape.gathers * each.done}};
}

std::vector<uniform> line_fft::result() const {
    std::vector<uniform> uniforms = output_of(passes_.back());
    if (bluestein_)
        uniforms.push_back({"line_factors", bluestein_->chirp.id()});
    return uniforms;
}

void line_fft::run_passes(program first, std::span<const uniform> input, int pairs,
                          const std::function<void()>& after_input) {
    const pass* earlier = nullptr;
    for (const pass& each : passes_) {
        gpu_.draw(earlier != nullptr ? each.shader : first, each.target, area(plan_.length / each.shape.outputs, pairs),
                  {{"direction", area(1, 0)},
                   {"done", each.done},
                   {"stride", plan_.length / (each.shape.gathers * each.shape.outputs)},
                   {"gathers", each.shape.gathers},
                   {"twiddles", each.twiddles ? each.twiddles->id() : texture_id{}},
                   {"chirp", bluestein_ ? bluestein_->chirp.id() : texture_id{}},
                   {"points", points_}},
                  earlier != nullptr ? std::span<const uniform>(output_of(*earlier)) : input);
        if (earlier == nullptr && after_input)
            after_input();
        earlier = &each;
    }
}

void line_fft::run(program first, std::span<const uniform> input, int pairs, const std::function<void()>& after_input) {
    run_passes(first, input, pairs, after_input);
    if (bluestein_) {
        std::vector<uniform> bins = output_of(passes_.back());
        bins.push_back({"line_factors", bluestein_->filter.id()});
        run_passes(bluestein_->second_start, bins, pairs, {});
    }
}

void line_fft::write_plane(texture_id target, int lines, float scale, float turn) const {
    gpu_.draw(to_plane_, target, area(points_, lines), {{"scale", std::array{scale, scale * turn, 0.0F, 0.0F}}},
              result());
}

void line_fft::check_known_answer() {
    std::minstd_rand random;
    std::uniform_real_distribution<float> noise(-1, 1);
    std::vector<complex> line(points_);
    for (complex& value : line)
        value = {noise(random), noise(random)};
    const texture plane(gpu_, texel::two_floats, area(points_, 1), line.data());
    const uniform input[] = {{"plane", plane.id()}, {"plane_direction", area(1, 0)}, {"last_line", 0}, {"turn", 1.0F}};
    run(compile_first(std::string(shaders::from_plane)), input, 1, {});
    write_plane(plane.id(), 1, 1, 1);
    const std::vector<float> found = gpu_.read(plane.id(), area(points_, 1));

    engine<complex>().transform_1d(std::span(line));
    double wrong = 0;
    double whole = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        wrong += std::norm(complex(found[4 * i], found[4 * i + 1]) - line[i]);
        whole += std::norm(line[i]);
    }
    // Far above the rounding of floats, and below that of halves.
    constexpr double tolerance = 2e-5;
    if (!(wrong <= tolerance * tolerance * whole))
        throw backend_error(gpu_.name() + " gave a wrong answer for a transform of " + std::to_string(points_) +
                            " points; use kfftspectrum instead");
}

}  // namespace kfft::gl
