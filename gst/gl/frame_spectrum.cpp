#include "gst/gl/frame_spectrum.hpp"

#include "common/windows.hpp"
#include "fft/vector_math.hpp"
#include "kernels/glsl/shaders.hpp"

#include <numeric>

namespace kfft::gl {
namespace {

/// The side of the blocks that each level of the tree of sums adds up.
constexpr int block = 8;

/// Two real rows make one complex row, which halves the work along both axes.
extent paired_rows(extent frame) {
    return {frame.width, (frame.height + 1) / 2};
}

extent half_plane(extent frame) {
    return {frame.width / 2 + 1, frame.height};
}

std::vector<std::array<float, 2>> ranges_of(int bins, int pixels) {
    std::vector<std::array<float, 2>> ranges;
    for (const detail::video::bin_range range : render::bins_of_pixels(bins, pixels))
        ranges.push_back({static_cast<float>(range.first), static_cast<float>(range.count)});
    return ranges;
}

}  // namespace

frame_spectrum::frame_spectrum(device& gpu, const analysis_settings& settings, extent frame)
    : gpu_(gpu), size_(frame), window_(make_window(gpu, settings, frame)), rows_(gpu, axis::rows, paired_rows(frame)),
      columns_(gpu, axis::columns, half_plane(frame)) {
    const bool remove_mean = settings.detrend == detrend::mean;
    pair_rows_ = gpu.compile({shaders::luma, shaders::pair_rows}, {{"REMOVE_MEAN", remove_mean}});
    part_rows_ = gpu.compile({shaders::part_rows});
    if (remove_mean) {
        sum_frame_ = gpu.compile({shaders::luma, shaders::block_sums}, {{"BLOCK", block}, {"FROM_FRAME", 1}});
        sum_level_ = gpu.compile({shaders::block_sums}, {{"BLOCK", block}, {"FROM_FRAME", 0}});
        extent size = frame;
        do {
            size = {(size.width + block - 1) / block, (size.height + block - 1) / block};
            tree_.push_back({size, texture(gpu, texel::one_float, size)});
        } while (size.area() > 1);
    }
    if (settings.smoothing > 0) {
        smooth_power_ = gpu.compile({shaders::smooth_power});
        while (power_.size() < 2)
            power_.emplace_back(gpu, texel::one_float, half_plane(frame));
    }
}

frame_spectrum::window_tables frame_spectrum::make_window(const device& gpu, const analysis_settings& settings,
                                                          extent frame) {
    const detail::window_function across(settings.window, frame.width, settings.kaiser_beta);
    const detail::window_function down(settings.window, frame.height, settings.kaiser_beta);
    const std::vector<float> columns = across.scaled(across.gain(settings.normalization));
    const std::vector<float> rows = down.scaled(down.gain(settings.normalization));
    return {texture(gpu, texel::one_float, columns), texture(gpu, texel::one_float, rows),
            std::accumulate(columns.begin(), columns.end(), 0.0) * std::accumulate(rows.begin(), rows.end(), 0.0)};
}

double frame_spectrum::memory(const analysis_settings& settings, extent frame) {
    const std::size_t power = settings.smoothing > 0 ? 2 * half_plane(frame).area() * sizeof(float) : 0;
    return line_fft::memory(axis::rows, paired_rows(frame)) + line_fft::memory(axis::columns, half_plane(frame)) +
           static_cast<double>(power);
}

void frame_spectrum::load(texture_id frame, const luma_layout& layout, float keep) {
    const uniform luma[] = {{"frame", frame},
                            {"frame_size", size_},
                            {"column_weights", window_.columns.id()},
                            {"row_weights", window_.rows.id()},
                            {"full_scale", layout.full_scale},
                            {"channel_weights", layout.weights}};
    const sum_level* below = nullptr;
    for (const sum_level& level : tree_) {
        if (below == nullptr)
            gpu_.draw(sum_frame_, level.sums.id(), level.size, {{"size", size_}}, luma);
        else
            gpu_.draw(sum_level_, level.sums.id(), level.size, {{"size", below->size}, {"sums", below->sums.id()}});
        below = &level;
    }
    gpu_.draw(pair_rows_, rows_.input(), paired_rows(size_),
              {{"total", below != nullptr ? below->sums.id() : texture_id{}},
               {"mean_scale", static_cast<float>(1 / window_.total)},
               {"black", layout.black}},
              luma);

    const texture_id pairs = rows_.run(rows_.input(), direction::forward);
    gpu_.draw(part_rows_, columns_.input(), half_plane(size_), {{"pairs", pairs}, {"width", size_.width}});
    bins_ = columns_.run(columns_.input(), direction::forward);

    if (!power_.empty()) {
        const texture_id earlier = smoothed_power();
        newer_ = 1 - newer_;
        gpu_.draw(smooth_power_, smoothed_power(), half_plane(size_),
                  {{"bins", bins_}, {"earlier", earlier}, {"keep", keep}});
    }
}

spectrum_painter::spectrum_painter(device& gpu, const analysis_settings& settings, const render::colour_scale& colours,
                                   extent frame, extent picture)
    : gpu_(gpu), frame_(frame), picture_(picture), range_(colours.range()),
      smoothed_(settings.smoothing > 0 && !colours.shows_phase()),
      column_ranges_(gpu, texel::two_floats, ranges_of(frame.width, picture.width)),
      row_ranges_(gpu, texel::two_floats, ranges_of(frame.height, picture.height)),
      palette_(gpu, texel::four_bytes, {int(colours.colours().size()), 1}, colours.colours().data()),
      gathered_(gpu, texel::one_float, {picture.width, frame.height}),
      gather_columns_(
          gpu.compile({shaders::gather_columns}, {{"PHASE", colours.shows_phase()}, {"SMOOTHED", smoothed_}})),
      colour_(gpu.compile({shaders::colour}, {{"PHASE", colours.shows_phase()}})) {}

double spectrum_painter::memory(extent frame, extent picture) {
    return static_cast<double>(extent{picture.width, frame.height}.area() * sizeof(float));
}

void spectrum_painter::paint(const frame_spectrum& spectrum, texture_id picture) {
    gpu_.draw(gather_columns_, gathered_.id(), {picture_.width, frame_.height},
              {{"half_plane", smoothed_ ? spectrum.smoothed_power() : spectrum.bins()},
               {"frame_size", frame_},
               {"ranges", column_ranges_.id()}});
    gpu_.draw(colour_, picture, picture_,
              {{"values", gathered_.id()},
               {"ranges", row_ranges_.id()},
               {"palette", palette_.id()},
               {"low", static_cast<float>(range_.low)},
               {"steps_per_unit", static_cast<float>(255 / (range_.high - range_.low))},
               {"power_floor", detail::power_floor}});
}

}  // namespace kfft::gl
