#include "video/device/trial.hpp"

#include "video/device/comparison.hpp"

#include <algorithm>
#include <utility>

namespace kfft::detail::video {

trial::trial(const spectrum_setup& setup)
    : column_weights_(setup.column_weights.begin(), setup.column_weights.end()),
      row_weights_(setup.row_weights.begin(), setup.row_weights.end()), setup_(setup) {
    setup_.column_weights = column_weights_;
    setup_.row_weights = row_weights_;
}

void trial::note_numbers(unit wanted) {
    noted_.numbers = wanted;
}

void trial::note_colours(const colouring& how, bool is_scaled) {
    noted_.colours = {{how.columns.begin(), how.columns.end()},
                      {how.rows.begin(), how.rows.end()},
                      {how.palette.begin(), how.palette.end()},
                      {{}, {}, how.phase, how.low, how.high, {}},
                      is_scaled};
}

void trial::note_means(const bin_groups& groups) {
    noted_.means = {{groups.rings.begin(), groups.rings.end()}, {groups.divisors.begin(), groups.divisors.end()}};
}

void trial::note_correlation(const correlation_weights& weights) {
    noted_.correlation = {{weights.across.begin(), weights.across.end()}, {weights.down.begin(), weights.down.end()}};
}

std::set<std::string> trial::ways(bool has_device_targets) const {
    std::set<std::string> found;
    if (noted_.numbers)
        found.insert("unit " + std::to_string(static_cast<int>(*noted_.numbers)));
    if (const auto& colours = noted_.colours)
        found.insert(std::string(colours->levels.phase ? "phases" : "levels") + (colours->is_scaled ? " scaled" : "") +
                     (has_device_targets ? " on a page" : ""));
    if (noted_.means)
        found.insert("means");
    if (noted_.correlation)
        found.insert("correlation");
    return found;
}

bool trial::is_due(bool has_device_targets) const {
    return !std::ranges::includes(passed_, ways(has_device_targets));
}

bool trial::passes(spectrum& tried, const backend& owner, bool has_device_targets) {
    const bool is_first = passed_.empty();
    passed_.merge(ways(has_device_targets));
    const work due = std::exchange(noted_, {});
    bool agree = !is_first || comparison(tried, setup_, comparison::stride_kind::odd).have_same_magnitudes();
    comparison both(tried, setup_, comparison::stride_kind::aligned);
    agree = agree && both.have_same_magnitudes();
    if (due.numbers)
        agree = agree && both.have_same_numbers(*due.numbers);
    if (const auto& kept = due.colours) {
        const colouring how{kept->columns,    kept->rows,        kept->levels.phase,
                            kept->levels.low, kept->levels.high, kept->palette};
        agree = agree && both.have_same_colours(how, has_device_targets ? &owner : nullptr);
    }
    if (const auto& kept = due.means)
        agree = agree && both.have_same_means({kept->rings, kept->divisors});
    if (const auto& kept = due.correlation)
        agree = agree && both.have_same_correlation({kept->across, kept->down});
    // The comparison's own prepare calls have been noted too.
    noted_ = {};
    return agree;
}

}  // namespace kfft::detail::video
