#include "render/chart/frequency_grid.hpp"

#include <cmath>

namespace kfft::render {

regridder::regridder(const frequency_grid& from, const frequency_grid& to, bool phase)
    : identity_(from.extent == to.extent && from.size == to.size), from_size_(from.size), to_size_(to.size) {
    if (identity_)
        return;
    const auto size = static_cast<double>(from.size);
    // In these units the centre of source cell i lies at i.
    const auto place = [&](double cell) {
        return from.extent.position_of(to.extent.value_at(cell / static_cast<double>(to.size))) * size - 0.5;
    };
    // Bins often lie exactly on an edge. They go to the cell above it, but for the last.
    constexpr double slack = 1e-6;
    for (std::size_t cell = 0; cell < to.size; ++cell) {
        const double low = place(static_cast<double>(cell)) - slack;
        const double high = place(static_cast<double>(cell + 1)) + (cell + 1 == to.size ? slack : -slack);
        if (high <= -0.5) {
            first_cell_ = cell + 1;
            continue;
        }
        if (low >= size - 0.5)
            break;
        const auto first = static_cast<std::uint32_t>(std::clamp(std::ceil(low), 0.0, size));
        const auto end = static_cast<std::uint32_t>(std::clamp(std::ceil(high), 0.0, size));
        const double middle = std::clamp(place(static_cast<double>(cell) + 0.5), 0.0, size - 1);
        if (end > first && !phase)
            recipes_.push_back({first, end - first, 0});
        else if (phase || from.stepped || middle == size - 1)
            recipes_.push_back({static_cast<std::uint32_t>(std::lround(middle)), 1, 0});
        else
            recipes_.push_back(
                {static_cast<std::uint32_t>(middle), 0, static_cast<float>(middle - std::floor(middle))});
    }
}

void regridder::apply(const float* from, float* to, std::size_t panels) const {
    if (identity_) {
        std::copy_n(from, panels * from_size_, to);
        return;
    }
    for (std::size_t panel = 0; panel < panels; ++panel, from += from_size_, to += to_size_) {
        float* out = std::fill_n(to, first_cell_, 0.0F);
        for (const recipe& how : recipes_) {
            const float* values = from + how.first;
            if (how.count == 0) {
                *out++ = power_between(values[0], values[1], how.share);
                continue;
            }
            // Taking both ends first leaves no branch to mispredict where cells of one and two bins alternate.
            float highest = std::max(values[0], values[how.count - 1]);
            for (std::uint32_t i = 2; i < how.count; ++i)
                highest = std::max(highest, values[i - 1]);
            *out++ = highest;
        }
        std::fill(out, to + to_size_, 0.0F);
    }
}

}  // namespace kfft::render
