#include "video/device/trial_frame.hpp"

#include "fft/provider.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace kfft::detail::video {

trial_frame::side::side(std::span<const float> weights)
    : on(weights.size()), window(weights.begin(), weights.end()), lit(weights.size()) {
    const std::size_t n = weights.size();
    std::minstd_rand random(n);
    for (std::size_t j = 0; j < n; ++j) {
        on[j] = random() % 3 != 0;
        lit[j] = on[j] ? weights[j] : 0;
        absolute_weight += std::abs(weights[j]);
    }
    const auto transform = open_provider(backend_kind::automatic, {})->make_complex_double({1, n});
    for (auto* values : {&window, &lit}) {
        transform->run(values->data(), direction::forward);
        std::rotate(values->begin(), values->end() - static_cast<std::ptrdiff_t>(n / 2), values->end());
    }
}

trial_frame::trial_frame(const spectrum_setup& setup) : down_(setup.row_weights), across_(setup.column_weights) {
    const video_format& format = setup.format;
    for (unsigned c = 0; c < format.component_count; ++c) {
        const luma_component& component = format.components[c];
        lit_luma_ +=
            double{component.weight} * (component.mask & ~0U >> (32 - 8 * format.word_bytes) >> component.shift);
        if (c > 0 && component.step == format.components[0].step) {
            pixels_[c] = pixels_[0];
            continue;
        }
        const std::size_t step = component.step;
        std::vector<unsigned char> lit_row((format.width * step + 15) / 8 * 8);
        for (std::size_t i = 0; i < format.width * step; ++i)
            lit_row[i] = across_.on[i / step] ? 0xff : 0;
        planes_[c].resize(format.height * lit_row.size());
        for (std::size_t y = 0; y < format.height; ++y)
            if (down_.on[y])
                std::ranges::copy(lit_row, &planes_[c][y * lit_row.size()]);
        pixels_[c] = rows::on_host(planes_[c].data(), std::ssize(lit_row));
    }
    const auto at_dc = [&](auto side::*values) {
        return ((down_.*values)[format.height / 2] * (across_.*values)[format.width / 2]).real();
    };
    const double weight = at_dc(&side::window);
    offset_ = !setup.remove_mean ? format.black : weight != 0 ? lit_luma_ * at_dc(&side::lit) / weight : 0;
}

bool trial_frame::has_magnitudes(std::span<const float> found) const {
    const double limit =
        4e-6 * (std::abs(lit_luma_) + std::abs(offset_)) * down_.absolute_weight * across_.absolute_weight + 1e-15;
    const std::size_t width = across_.on.size();
    bool all_near = true;
    for (std::size_t y = 0; y < down_.on.size(); ++y) {
        const std::complex<double> a = lit_luma_ * down_.lit[y];
        const std::complex<double> c = offset_ * down_.window[y];
        for (std::size_t x = 0; x < width; ++x) {
            // |ab - cd|, without the library's care for infinities, which costs more than the transform under test.
            const std::complex<double> b = across_.lit[x];
            const std::complex<double> d = across_.window[x];
            const double re = a.real() * b.real() - a.imag() * b.imag() - c.real() * d.real() + c.imag() * d.imag();
            const double im = a.real() * b.imag() + a.imag() * b.real() - c.real() * d.imag() - c.imag() * d.real();
            // Written so that a NaN is a mismatch too.
            all_near &= std::abs(found[y * width + x] - std::sqrt(re * re + im * im)) <= limit;
        }
    }
    return all_near;
}

}  // namespace kfft::detail::video
