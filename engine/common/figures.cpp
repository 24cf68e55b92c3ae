#include <kfft/error.hpp>
#include <kfft/figures.hpp>

#include <string>

namespace kfft {
namespace {

const figure& figure_named(std::span<const figure> figures, std::string_view name, bool is_curve) {
    for (const figure& each : figures)
        if (each.name == name && (each.type == figure_type::curve) == is_curve)
            return each;
    std::string names;
    for (const figure& each : figures)
        if ((each.type == figure_type::curve) == is_curve)
            names.append(names.empty() ? "; choose from " : ", ").append(each.name);
    throw settings_error("a reading has no " + std::string(is_curve ? "curve \"" : "value \"") +
                         std::string(name.substr(0, 80)) + '"' + names);
}

}  // namespace

double value_named(std::span<const figure> figures, std::string_view name) {
    return figure_named(figures, name, false).value;
}

std::span<const float> curve_named(std::span<const figure> figures, std::string_view name) {
    return figure_named(figures, name, true).curve;
}

void figure_totals::add(std::span<const figure> frame) {
    std::size_t index = 0;
    for (const figure& each : frame) {
        if (each.type == figure_type::curve)
            continue;
        if (index == totals_.size())
            totals_.push_back({each});
        total& so_far = totals_[index++];
        if (each.merge == figure_merge::none)
            continue;
        if (so_far.count++ == 0)
            so_far.sum = each;
        else
            so_far.sum.value += each.value;
    }
    ++frames_;
}

std::vector<figure> figure_totals::figures() const {
    std::vector<figure> merged;
    for (const total& each : totals_)
        if (merged.emplace_back(each.sum).merge == figure_merge::mean)
            merged.back().value /= static_cast<double>(each.count);
    return merged;
}

}  // namespace kfft
