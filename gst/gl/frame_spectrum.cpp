#include "gst/gl/frame_spectrum.hpp"

#include "fft/vector_math.hpp"
#include "kernels/glsl/shaders.hpp"

#include <numeric>

namespace kfft::gl {
namespace {

using detail::video::bin_range;

/// The side of the blocks that each level of the tree of sums adds up.
constexpr int block = 16;

/// Two real rows make one complex row, which halves the work along both axes.
int complex_rows(extent frame) {
    return (frame.height + 1) / 2;
}

extent half_plane(extent frame) {
    return {frame.width / 2 + 1, frame.height};
}

double sum_of(std::span<const float> weights) {
    return std::accumulate(weights.begin(), weights.end(), 0.0);
}

std::vector<std::array<float, 2>> table_of(std::span<const bin_range> ranges) {
    std::vector<std::array<float, 2>> table;
    for (const bin_range range : ranges)
        table.push_back({static_cast<float>(range.first), static_cast<float>(range.count)});
    return table;
}

bool is_bin_for_pixel(std::span<const bin_range> ranges) {
    for (std::uint32_t pixel = 0; pixel < ranges.size(); ++pixel)
        if (ranges[pixel] != bin_range{pixel, 1})
            return false;
    return true;
}

/// Beyond this many bins to a pixel, a few fragments would each run a long loop, so the two axes get a pass each.
bool is_much_reduced(extent frame, extent picture) {
    return std::size_t(frame.width / picture.width + 1) * (frame.height / picture.height + 1) > 100;
}

}  // namespace

frame_spectrum::frame_spectrum(device& gpu, const detail::video::spectrum_setup& setup)
    : gpu_(gpu), size_{int(setup.format.width), int(setup.format.height)}, textures_(gpu, setup.format),
      black_(setup.format.black), column_weights_(gpu, texel::one_float, {size_.width, 1}, setup.column_weights.data()),
      row_weights_(gpu, texel::one_float, {size_.height, 1}, setup.row_weights.data()),
      mean_scale_(static_cast<float>(1 / (sum_of(setup.column_weights) * sum_of(setup.row_weights)))),
      rows_(gpu, axis::rows, size_.width, complex_rows(size_),
            textures_.reader()
                .append(setup.remove_mean ? "#define REMOVE_MEAN 1\n" : "#define REMOVE_MEAN 0\n")
                .append(shaders::from_frame)),
      columns_(gpu, axis::columns, size_.height, half_plane(size_).width,
               rows_.reader().append(shaders::from_real_rows)) {
    if (setup.remove_mean) {
        sum_frame_ = gpu.compile({textures_.reader(), shaders::block_sums}, {{"BLOCK", block}, {"FROM_FRAME", 1}});
        sum_level_ = gpu.compile({shaders::block_sums}, {{"BLOCK", block}, {"FROM_FRAME", 0}});
        extent size = size_;
        do {
            size = {(size.width + block - 1) / block, (size.height + block - 1) / block};
            tree_.push_back({size, texture(gpu, texel::one_float, size)});
        } while (size.area() > 1);
    }
    if (setup.smoothed) {
        smooth_power_ = gpu.compile({reader(), shaders::smooth_power});
        while (power_.size() < 2)
            power_.emplace_back(gpu, texel::one_float, half_plane(size_));
    }
}

double frame_spectrum::memory(const device& gpu, extent frame, bool smoothed) {
    return line_fft::memory(gpu, frame.width, complex_rows(frame)) +
           line_fft::memory(gpu, frame.height, half_plane(frame).width) +
           static_cast<double>(smoothed ? 2 * half_plane(frame).area() * sizeof(float) : 0);
}

void frame_spectrum::forward(const detail::video::source_frame& frame, float keep,
                             const std::function<void()>& after_input) {
    std::vector<uniform> luma = textures_.bind(frame);
    luma.insert(luma.end(), {{"column_weights", column_weights_.id()}, {"row_weights", row_weights_.id()}});
    const sum_level* below = nullptr;
    for (const sum_level& level : tree_) {
        if (below == nullptr)
            gpu_.draw(sum_frame_, level.sums.id(), level.size, {{"size", size_}}, luma);
        else
            gpu_.draw(sum_level_, level.sums.id(), level.size, {{"size", below->size}, {"sums", below->sums.id()}});
        below = &level;
    }
    luma.insert(luma.end(), {{"total", below != nullptr ? below->sums.id() : texture_id{}},
                             {"mean_scale", mean_scale_},
                             {"black", black_}});
    rows_.run(luma, after_input);

    std::vector<uniform> row_bins = rows_.result();
    row_bins.push_back({"width", size_.width});
    columns_.run(row_bins);

    if (is_smoothed()) {
        const texture_id earlier = power_[newer_].id();
        newer_ = 1 - newer_;
        gpu_.draw(smooth_power_, power_[newer_].id(), half_plane(size_), {{"earlier", earlier}, {"keep", keep}},
                  columns_.result());
    }
}

std::string frame_spectrum::reader() const {
    return columns_.reader().append(shaders::half_plane);
}

std::vector<uniform> frame_spectrum::result() const {
    std::vector<uniform> uniforms = columns_.result();
    uniforms.push_back({"frame_size", size_});
    if (is_smoothed())
        uniforms.push_back({"smoothed_power", power_[newer_].id()});
    return uniforms;
}

spectrum_painter::spectrum_painter(device& gpu, const frame_spectrum& spectrum, const detail::video::colouring& how)
    : gpu_(gpu), spectrum_(spectrum), picture_{int(how.columns.size()), int(how.rows.size())}, low_(how.low),
      high_(how.high), column_ranges_(gpu, texel::two_floats, table_of(how.columns)),
      row_ranges_(gpu, texel::two_floats, table_of(how.rows)),
      palette_(gpu, texel::four_bytes, {int(how.palette.size()), 1}, how.palette.data()) {
    if (!how.phase && is_much_reduced(spectrum.size(), picture_)) {
        gathered_.emplace(gpu, texel::one_float, extent{picture_.width, spectrum.size().height});
        gather_columns_ = gpu.compile({spectrum.reader(), shaders::centred, shaders::gather_columns},
                                      {{"PHASE", 0}, {"SMOOTHED", spectrum.is_smoothed()}});
    }
    colour_ = gpu.compile({spectrum.reader(), shaders::centred, shaders::colour},
                          {{"PHASE", how.phase},
                           {"SMOOTHED", spectrum.is_smoothed()},
                           {"GATHERED", gathered_.has_value()},
                           {"BIN_FOR_PIXEL", is_bin_for_pixel(how.columns) && is_bin_for_pixel(how.rows)}});
}

double spectrum_painter::memory(extent frame, extent picture) {
    const extent gathered{picture.width, frame.height};
    return static_cast<double>(is_much_reduced(frame, picture) ? gathered.area() * sizeof(float) : 0);
}

void spectrum_painter::paint(texture_id picture) {
    const std::vector<uniform> bins = spectrum_.result();
    if (gathered_)
        gpu_.draw(gather_columns_, gathered_->id(), {picture_.width, spectrum_.size().height},
                  {{"column_ranges", column_ranges_.id()}}, bins);
    gpu_.draw(colour_, picture, picture_,
              {{"column_ranges", column_ranges_.id()},
               {"row_ranges", row_ranges_.id()},
               {"gathered", gathered_ ? gathered_->id() : texture_id{}},
               {"palette", palette_.id()},
               {"low", low_},
               {"steps_per_unit", 255 / (high_ - low_)},
               {"power_floor", detail::power_floor}},
              bins);
}

}  // namespace kfft::gl
