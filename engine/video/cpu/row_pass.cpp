#include "video/cpu/row_pass.hpp"

#include <numeric>

namespace kfft::detail::video {

namespace {

using std::size_t;

bool is_plane_of_bytes(const video_format& format) {
    const luma_component& part = format.components[0];
    // A weight far from any real one could take the black level out of a float's range.
    return format.component_count == 1 && format.word_bytes == 1 && part.step == 1 && part.shift == 0 &&
           (part.mask & 0xff) == 0xff && part.weight > 1e-6F;
}

}  // namespace

row_pass::row_pass(const workers& team, const spectrum_setup& setup)
    : workers_(team), format_(setup.format), remove_mean_(setup.remove_mean), has_bytes_(is_plane_of_bytes(format_)),
      unit_(has_bytes_ ? format_.components[0].weight : 1), column_weights_(format_.width),
      row_weights_(setup.row_weights.begin(), setup.row_weights.end()),
      total_weight_(std::accumulate(setup.column_weights.begin(), setup.column_weights.end(), 0.0) *
                    std::accumulate(row_weights_.begin(), row_weights_.end(), 0.0)),
      weighted_sums_(format_.height), ones_(setup.measures_luma ? format_.width : 0, 1.0F),
      plain_sums_(format_.height) {
    std::copy(setup.column_weights.begin(), setup.column_weights.end(), column_weights_.data());
    for (unsigned worker = 0; worker < team.count(); ++worker)
        transforms_.push_back(cpu::make_real_fft<float>(team.instructions(), format_.width, 1));
}

void row_pass::run(const source_frame& frame, const column_pass& to) {
    const float mean = remove_mean_ || !ones_.empty() ? measure_means(frame) : 0;
    const float origin = remove_mean_ ? mean : format_.black / unit_;
    workers_.for_each(format_.height, [&](size_t y, unsigned worker) {
        if (y + 1 < format_.height)
            cpu::prefetch(to.row(y + 1), 2 * workers_.plane().columns);
        float* luma = workers_.line(worker, 0);
        if (has_bytes_) {
            workers_.frames().read_bytes(frame[0].row<const std::uint8_t>(y), format_.width, origin,
                                         unit_ * row_weights_[y], luma);
        } else {
            read_luma(frame, y, luma);
            workers_.floats().shift_and_scale(luma, format_.width, origin, row_weights_[y]);
        }
        transforms_[worker]->forward(luma, column_weights_.data(), 1, simd::bin_form::complex, to.row(y));
    });
}

void row_pass::read_luma(const source_frame& frame, size_t y, float* luma) const {
    constexpr std::uint32_t top_bit = 1U << 31;
    for (unsigned c = 0; c < format_.component_count; ++c) {
        const luma_component& part = format_.components[c];
        const auto read = [&](unsigned shift, std::uint32_t mask, float weight, bool add) {
            workers_.floats().read_luma({frame[c].row<const unsigned char>(y), format_.width, format_.word_bytes,
                                         format_.big_endian, part.step, shift, mask, weight, format_.has_floats},
                                        add, luma);
        };
        read(part.shift, part.mask & ~top_bit, part.weight, c > 0);
        // The kernel converts signed integers, as vector units do, so a 32nd bit goes by itself.
        if (format_.word_bytes == 4 && !format_.has_floats && part.shift == 0 && (part.mask & top_bit) != 0)
            read(31, 1, part.weight * static_cast<float>(top_bit), true);
    }
}

float row_pass::measure_means(const source_frame& frame) {
    // Measured from one pixel's value, so that a flat frame's mean is exactly that value.
    const size_t middle_row = format_.height / 2;
    const size_t middle = format_.width / 2;
    if (!has_bytes_)
        read_luma(frame, middle_row, workers_.line(0, 0));
    const float origin = has_bytes_ ? static_cast<float>(frame[0].row<const std::uint8_t>(middle_row)[middle])
                                    : workers_.line(0, 0)[middle];
    workers_.for_each(format_.height, [&](size_t y, unsigned worker) {
        if (has_bytes_) {
            const simd::row_sums sums = workers_.frames().sum_bytes(frame[0].row<const std::uint8_t>(y),
                                                                    column_weights_.data(), format_.width, origin);
            weighted_sums_[y] = sums.weighted;
            plain_sums_[y] = sums.plain;
            return;
        }
        float* luma = workers_.line(worker, 0);
        read_luma(frame, y, luma);
        weighted_sums_[y] = workers_.floats().weighted_sum(luma, column_weights_.data(), format_.width, origin);
        if (!ones_.empty())
            plain_sums_[y] = workers_.floats().weighted_sum(luma, ones_.data(), format_.width, origin);
    });
    const double plain = std::accumulate(plain_sums_.begin(), plain_sums_.end(), 0.0);
    mean_luma_ = static_cast<float>(plain / static_cast<double>(format_.width * format_.height) + origin) * unit_ -
                 format_.black;
    const double sum = std::inner_product(weighted_sums_.begin(), weighted_sums_.end(), row_weights_.begin(), 0.0);
    return total_weight_ != 0 ? static_cast<float>(origin + sum / total_weight_) : origin;
}

}  // namespace kfft::detail::video
