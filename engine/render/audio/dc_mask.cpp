#include "render/audio/dc_mask.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::render {

std::vector<float> dc_response(detail::chain_parts parts) {
    detail::source_parts& source = parts.source;
    if (source.transform == transform_kind::cqt || source.input.removes_mean || source.input.is_iq ||
        parts.scale.has_phases())
        return {};
    const detail::channel_part mono{{source.rate(), 1, detail::native_floats}};
    source.input = {mono, mono};
    std::vector<float> response = detail::response_to_dc({option_set(), source, parts.scale}, 0);
    const double sine = std::pow(10.0, source.full_scale_level() / 10);
    for (float& power : response)
        power = static_cast<float>(power / sine);
    return response;
}

dc_mask::dc_mask(const audio_scene& scene, const frequency_grid& shown) : size_(shown.size) {
    const std::vector<float>& response = scene.dc_response;
    if (response.empty())
        return;
    const regridder to_shown(scene.spectra, shown, false);
    std::vector<float> cells(size_);
    to_shown.apply(response.data(), cells.data());
    const float strongest = std::ranges::max(cells);
    // Further from DC than this, a gauge would take real sound for a huge offset.
    if (!(strongest > 1e-5F))
        return;
    for (std::size_t cell = 0; cell < size_; ++cell)
        if (cells[cell] > strongest / 5)
            gauges_.push_back({cell, cells[cell]});

    // Other sound fills the nulls of the leakage, and so lifts the pixels that are interpolated beside them.
    std::vector<float> widened = response;
    for (std::size_t index = 1; index < widened.size(); ++index)
        widened[index] = std::max(response[index], response[index - 1]);
    std::vector<float> beside(size_);
    to_shown.apply(widened.data(), beside.data());
    const double bin_width = (scene.spectra.extent.high - scene.spectra.extent.low) / double(scene.spectra.size);
    const auto edge = [&](std::size_t cell) { return shown.extent.value_at(double(cell) / double(size_)); };
    for (std::size_t cell = 0; cell < size_ && !scene.spectra.stepped; ++cell)
        if (edge(cell + 1) - edge(cell) < bin_width)
            cells[cell] = beside[cell];
    while (cells.back() < 1e-14F && cells.size() > 1)
        cells.pop_back();
    limits_ = std::move(cells);
}

void dc_mask::apply(std::span<float> powers) const {
    for (; !limits_.empty() && !powers.empty(); powers = powers.subspan(size_)) {
        // A bass note lights some of the gauges, and an offset all of them.
        float offset = INFINITY;
        for (const gauge& each : gauges_)
            offset = std::min(offset, powers[each.cell] / each.response);
        std::transform(limits_.begin(), limits_.end(), powers.begin(), powers.begin(),
                       [offset](float limit, float power) { return power > 2 * offset * limit ? power : 0; });
    }
}

}  // namespace kfft::render
