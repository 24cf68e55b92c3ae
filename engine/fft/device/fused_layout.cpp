#include "fft/device/fused_layout.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail::gpu {
namespace {

constexpr unsigned largest_radix = 16;
constexpr std::size_t most_passes = 6;
constexpr std::size_t most_values = 64;

std::size_t divide_up(std::size_t count, std::size_t size) {
    return (count + size - 1) / size;
}

/// Adds each way to make up `rest` from `passes` more radices, in falling order.
void add_factorings(std::size_t rest, std::size_t passes, std::vector<unsigned>& start,
                    std::vector<std::vector<unsigned>>& found) {
    if (passes == 0) {
        if (rest == 1)
            found.push_back(start);
        return;
    }
    for (unsigned radix = start.empty() ? largest_radix : start.back(); radix > 1; --radix)
        if (rest % radix == 0) {
            start.push_back(radix);
            add_factorings(rest / radix, passes - 1, start, found);
            start.pop_back();
        }
}

/// Those with the fewest passes. Each starts with an odd radix if it has one, which needs no gaps in local memory, and
/// else with its largest, which needs the fewest.
std::vector<std::vector<unsigned>> shortest_factorings(std::size_t length) {
    std::vector<std::vector<unsigned>> found;
    std::vector<unsigned> start;
    for (std::size_t passes = 1; passes <= most_passes && found.empty(); ++passes)
        add_factorings(length, passes, start, found);
    for (std::vector<unsigned>& radices : found)
        std::stable_partition(radices.begin(), radices.end(), [](unsigned radix) { return radix % 2 != 0; });
    return found;
}

/// Time for a line, in arbitrary units. It favours what ran fastest on an H200: radices of 8 to 16, 64 to 512
/// work-items to a group, 8 to 24 values in each, and two or four pairs of columns. With a single pair, that card
/// took 1.7 times as long.
double cost_of(const fused_layout& layout, std::size_t side_by_side) {
    constexpr std::size_t warp = 32;
    constexpr std::size_t group_registers = 65536;
    const std::size_t group = layout.group_size();
    const std::size_t values = layout.values();
    double cost = 0;
    for (const unsigned radix : layout.radices)
        cost += static_cast<double>(divide_up(layout.length / radix, layout.items) * radix) *
                (radix < 8 ? 2 - radix / 8.0 : 1);
    cost *= static_cast<double>(divide_up(group, warp) * warp) / static_cast<double>(layout.lines);
    cost *= 1 + 0.05 * std::max(0.0, static_cast<double>(values) - 16);
    const auto penalty = [&](bool applies, double factor) { cost *= applies ? factor : 1; };
    penalty(values > 24, 1.5);
    penalty(group > 512, 1.3);
    penalty(group < 64, 1.2);
    penalty((2 * values + 32) * group > group_registers, 3);
    penalty(layout.parts > 1, 1.2);
    penalty(layout.radices.front() % 2 == 0, 1.05);
    penalty(layout.lines == 1 && side_by_side > 1, 1.7);
    penalty(layout.lines == 2, 1.1);
    penalty(layout.lines > 4, 1.1);
    return cost;
}

}  // namespace

std::size_t fused_layout::values() const {
    std::size_t most = 0;
    for (const unsigned radix : radices)
        most = std::max(most, divide_up(length / radix, items) * radix);
    return most;
}

std::size_t fused_layout::local_bytes() const {
    const std::size_t gaps = radices.front() % 2 == 0 ? length / radices.front() : 0;
    return std::max((length + gaps) * lines * 2 / parts, group_size()) * sizeof(float);
}

std::vector<std::string> fused_layout::build_options() const {
    std::vector<std::string> options{"-DPRECISION=32", "-DLANES=1", "-DSPAN=1"};
    const auto define = [&](const std::string& name, std::size_t value) {
        options.push_back("-D" + name + "=" + std::to_string(value));
    };
    define("GROUP_SIZE", group_size());
    define("LENGTH", length);
    for (std::size_t pass = 0; pass < most_passes; ++pass)
        define("RADIX_" + std::to_string(pass + 1), pass < radices.size() ? radices[pass] : 1);
    define("LAST_RADIX", radices.back());
    define("LARGEST_RADIX", largest_radix);
    define("ITEMS", items);
    define("LINES", lines);
    define("VALUES", values());
    define("PARTS", parts);
    return options;
}

std::string fused_layout::description() const {
    std::string text = std::to_string(length);
    for (std::size_t pass = 0; pass < radices.size(); ++pass)
        text.append(pass == 0 ? " = " : "x").append(std::to_string(radices[pass]));
    return text + " in groups of " + std::to_string(lines) + "x" + std::to_string(items) + " work-items with " +
           std::to_string(values()) + " values each and " + std::to_string(local_bytes()) + " bytes of local memory";
}

std::optional<fused_layout> choose_layout(std::size_t length, std::size_t side_by_side, group_limits limits) {
    std::optional<fused_layout> best;
    double least_cost = HUGE_VAL;
    const auto consider = [&](const fused_layout& layout) {
        if (layout.group_size() > limits.items || layout.local_bytes() > limits.local_bytes ||
            layout.values() > most_values)
            return;
        if (const double cost = cost_of(layout, side_by_side); cost < least_cost) {
            least_cost = cost;
            best = layout;
        }
    };
    for (const std::vector<unsigned>& radices : shortest_factorings(length))
        for (const unsigned radix : radices)
            for (std::size_t turns = 1; turns * radix <= most_values; ++turns)
                for (std::size_t lines = 1; lines <= std::min<std::size_t>(side_by_side, 32); lines *= 2)
                    for (const unsigned parts : {1, 2})
                        consider({length, radices, divide_up(length / radix, turns), lines, parts});
    return best;
}

}  // namespace kfft::detail::gpu
