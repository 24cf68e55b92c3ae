#include "fft/cpu/cost_model.hpp"

#include "fft/cpu/aligned_buffer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>

namespace kfft::detail::cpu {
namespace {

using std::size_t;

constexpr double unaffordable = std::numeric_limits<double>::infinity();

/// The vector operations in the codelet of each radix.
constexpr std::array<double, simd::max_radix + 1> codelet_operations{0,  0,  4,   12, 16,  32,  36,  60, 52,
                                                                     88, 84, 140, 96, 192, 148, 156, 148};

// The rest is in the same unit, per row.
constexpr double twiddle_cost = 4;
constexpr double load_and_store_cost = 3;
constexpr double spill_cost = 2;
constexpr double loop_cost = 8;
constexpr double cache_conflict_cost = 8;
constexpr double tiling_cost = 24;
constexpr double real_codelet_cost = 12;
constexpr double mirror_cost = 14;
constexpr double unfold_cost = 14;
constexpr double partial_row_cost = 8;
constexpr double call_cost = 30;
constexpr double real_input_cost = 4;
constexpr double term_cost = 3.5;
/// For each sample, not each row.
constexpr double permutation_cost = 4;

/// Past this, sums by the definition cost more than a convolution does.
constexpr size_t most_odd_rows = 199;
/// Past this, one running sum over the columns rounds more than a convolution does.
constexpr size_t most_summed_columns = 61;
/// Below this, the sums are about as fast and round less.
constexpr size_t least_rader_length = 67;
/// Below this, the few passes of a smooth line round less than the sums do.
constexpr size_t least_summed_smooth_length = 110;

/// Past this a line, its twiddles and its scratch leave a core's own cache, and two trips through tiles are faster.
constexpr size_t largest_untiled_bytes = size_t{512} << 10;

size_t without_small_factors(size_t n) {
    for (size_t factor = 2; factor <= simd::max_radix; ++factor)
        while (n % factor == 0)
            n /= factor;
    return n;
}

bool is_prime(size_t n) {
    for (size_t factor = 2; factor * factor <= n; ++factor)
        if (n % factor == 0)
            return false;
    return n > 1;
}

bool can_follow_odd_rows(size_t columns) {
    return is_smooth(columns) || (columns % 2 != 0 && columns <= most_summed_columns);
}

template <class Real>
double pass_cost(const simd::kernel_set<Real>& kernels, size_t radix, bool twiddled) {
    const auto size = static_cast<double>(radix);
    const double spilled = std::max(0.0, 2 * size + 2 - static_cast<double>(kernels.registers));
    return load_and_store_cost +
           (codelet_operations[radix] + (twiddled ? twiddle_cost * (size - 1) : 0) + spill_cost * spilled + loop_cost) /
               size;
}

/// Processors run fewer operations per cycle on their widest vectors.
template <class Real>
double width_penalty(const simd::kernel_set<Real>& kernels) {
    return kernels.lanes * sizeof(Real) > 32 ? 1.3 : 1.0;
}

/// Finds the cheapest passes for any number of rows, remembering what it has found.
template <class Real>
class radix_search {
public:
    struct choice {
        size_t radix;
        double cost_per_row;
    };

    explicit radix_search(const simd::kernel_set<Real>& kernels) : kernels_(&kernels) {}

    choice best(size_t rows) {
        if (const auto found = known_.find(rows); found != known_.end())
            return found->second;
        choice result{rows, rows <= simd::max_radix ? pass_cost(*kernels_, rows, false) : unaffordable};
        for (size_t radix = 2; radix <= simd::max_radix && radix < rows; ++radix) {
            if (rows % radix != 0)
                continue;
            const double cost = inner_cost(radix, rows / radix) + best(rows / radix).cost_per_row;
            if (cost < result.cost_per_row)
                result = {radix, cost};
        }
        return known_[rows] = result;
    }

    /// Of transforming `columns` columns of that many rows.
    double columns_cost(size_t rows, size_t columns) {
        return static_cast<double>(divide_up(columns, kernels_->lanes)) *
               (static_cast<double>(rows) * best(rows).cost_per_row + call_cost);
    }

private:
    [[nodiscard]] double inner_cost(size_t radix, size_t span) const {
        // Rows that lie a multiple of 4 KiB apart share one set of an 8-way cache.
        const bool conflicts = radix > 8 && span * 2 * kernels_->lanes * sizeof(Real) % 4096 == 0;
        return pass_cost(*kernels_, radix, true) + (conflicts ? cache_conflict_cost : 0);
    }

    const simd::kernel_set<Real>* kernels_;
    std::map<size_t, choice> known_;
};

template <class Real>
class split_search {
public:
    explicit split_search(const instruction_set& set) : set_(&set) {
        for (const auto* build : set.builds)
            searches_.emplace_back(kernels_of<Real>(build));
    }

    line_split<Real> best(size_t n, bool interleaved) {
        line_split<Real> result{.cost = unaffordable};
        const auto consider = [&](line_split<Real> split) {
            split.cost *= width_penalty(*split.kernels);
            if (split.cost < result.cost)
                result = split;
        };
        for (size_t build = 0; build < searches_.size(); ++build) {
            const auto& kernels = kernels_of<Real>(set_->builds[build]);
            if (2 * n * sizeof(Real) <= largest_untiled_bytes)
                for (size_t radix = 1; radix <= simd::max_radix; ++radix)
                    if (n % radix == 0 && n / radix >= kernels.lanes && kernels.radix[radix].spread != nullptr)
                        consider({&kernels, radix, false, direct_cost(build, radix, n / radix, interleaved)});
            if (build > 0)
                continue;
            for (size_t first = kernels.lanes; first * first <= 2 * n; ++first)
                if (n % first == 0 && 16 * first * first >= n)
                    consider({&kernels, first, true, tiled_cost(build, first, n / first)});
        }
        return result;
    }

    struct padding {
        size_t length = 0;
        double cost = unaffordable;
    };

    padding best_padding(size_t least) {
        padding result;
        for (const size_t odd : {1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45, 63, 75, 135}) {
            const size_t length = odd * std::bit_ceil(divide_up(least, odd));
            if (const double cost = best(length, false).cost; cost < result.cost)
                result = {length, cost};
        }
        return result;
    }

    /// A convolution rounds more as its taps fill more of its length, so one with fewer than the 2n taps of a complex
    /// line keeps as large a share of zeros.
    size_t shortened(size_t n, size_t taps) { return std::max(taps, best_padding(2 * n - 2).length * taps / (2 * n)); }

    real_choice best_real(size_t n) {
        real_choice result;
        double least = as_complex_cost(n);
        const auto consider = [&](real_choice choice, double cost) {
            if (choice.build != nullptr)
                cost *= width_penalty(kernels_of<Real>(choice.build));
            if (cost < least) {
                least = cost;
                result = choice;
            }
        };
        const size_t rough = without_small_factors(n);
        if (n >= least_rader_length && is_prime(n))
            consider({real_method::rader},
                     convolution_cost(shortened(n, n - 2)) + permutation_cost * static_cast<double>(n));
        const size_t builds = n * sizeof(Real) <= largest_untiled_bytes ? searches_.size() : 0;
        for (size_t build = 0; build < builds && rough == 1; ++build) {
            const simd::kernel_table* table = set_->builds[build];
            const auto& kernels = kernels_of<Real>(table);
            for (size_t radix = 2; radix <= simd::max_real_radix; ++radix)
                if (n % radix == 0 && n / radix >= kernels.lanes && kernels.spread_real[radix] != nullptr)
                    consider({real_method::direct, table, radix}, direct_real_cost(build, radix, n / radix));
            if (std::is_same_v<Real, float> && n >= 2 * kernels.lanes * kernels.lanes)
                for (size_t radix = 2; radix <= simd::max_column_radix; ++radix)
                    if (n % (radix * kernels.lanes) == 0 && table->lines->matrix.first[radix] != nullptr)
                        consider({real_method::matrix, table, radix},
                                 matrix_cost(build, radix, n / radix / kernels.lanes));
        }
        // Pairs of samples round less than the sums below.
        if (rough == 1 && (n % 2 == 0 || n < least_summed_smooth_length))
            return result;
        for (size_t build = 0; build < builds; ++build) {
            const simd::kernel_table* table = set_->builds[build];
            for (size_t rows = 1; rows <= most_odd_rows; rows += 2)
                if (n % rows == 0 && rows >= kernels_of<Real>(table).lanes && can_follow_odd_rows(n / rows) &&
                    odd_rows_kernels_of<Real>(table).sum != nullptr)
                    consider({real_method::odd_rows, table, rows}, odd_rows_cost(build, rows, n / rows));
        }
        return result;
    }

private:
    [[nodiscard]] double transposition_cost(size_t build, size_t rows, size_t columns) const {
        const size_t lanes = kernels_of<Real>(set_->builds[build]).lanes;
        const size_t squares = divide_up(rows, lanes) * divide_up(columns, lanes);
        return static_cast<double>(squares * lanes * 2 * static_cast<size_t>(std::countr_zero(lanes)));
    }

    double direct_cost(size_t build, size_t radix, size_t columns, bool interleaved) {
        const auto& kernels = kernels_of<Real>(set_->builds[build]);
        const auto vectors = static_cast<double>(radix * divide_up(columns, kernels.lanes));
        const double partial = radix >= kernels.lanes ? 0 : partial_row_cost + (interleaved ? load_and_store_cost : 0);
        return vectors * (pass_cost(kernels, radix, true) + 2) + transposition_cost(build, radix, columns) +
               searches_[build].columns_cost(columns, radix) + partial * static_cast<double>(columns);
    }

    double direct_real_cost(size_t build, size_t radix, size_t columns) {
        const size_t lanes = kernels_of<Real>(set_->builds[build]).lanes;
        const auto inputs = static_cast<double>(radix * divide_up(columns, lanes));
        const double spills = radix > 28 ? spill_cost : 0;
        return inputs * (real_codelet_cost + spills) + transposition_cost(build, lanes, columns) +
               searches_[build].columns_cost(columns, lanes) + mirror_cost * static_cast<double>(columns);
    }

    double matrix_cost(size_t build, size_t radix, size_t span) {
        const auto& kernels = kernels_of<Real>(set_->builds[build]);
        const size_t kept = radix * span / 2;
        const size_t bundles = radix / 2 + 1;
        // The first pass reads lines of the cache by halves, and rows 4 KiB apart evict each other in between.
        const bool conflicts =
            kernels.lanes * sizeof(Real) < 64 && span * kernels.lanes * sizeof(Real) * radix >= 65536;
        const double first =
            pass_cost(kernels, radix / 2, true) + real_input_cost + (conflicts ? cache_conflict_cost : 0);
        const double last = pass_cost(kernels, kernels.lanes, true) + 2;
        return static_cast<double>(kept) * first +
               static_cast<double>(bundles * span) * searches_[build].best(span).cost_per_row +
               static_cast<double>(divide_up(kept, kernels.lanes) * kernels.lanes) * last +
               transposition_cost(build, kept, kernels.lanes) + 2 * call_cost;
    }

    double odd_rows_cost(size_t build, size_t rows, size_t columns) {
        const size_t lanes = kernels_of<Real>(set_->builds[build]).lanes;
        const size_t pairs = rows / 2;
        const double second_step = is_smooth(columns) ? searches_[build].columns_cost(columns, lanes)
                                                      : term_cost * static_cast<double>(columns * (columns + 3)) / 2;
        // Columns go four at a time, and those left over cost twice as much.
        const double bundle = term_cost * static_cast<double>(pairs * (columns + columns % 4)) +
                              2 * mirror_cost * static_cast<double>(columns) + second_step + call_cost;
        return static_cast<double>(divide_up(pairs + 1, lanes)) * bundle +
               3 * load_and_store_cost * static_cast<double>(rows * divide_up(columns, lanes));
    }

    /// Of two transforms of at least that length, and the passes around them.
    double convolution_cost(size_t least) {
        const padding padded = best_padding(least);
        const auto& kernels = kernels_of<Real>(set_->builds.front());
        return 2 * padded.cost + 8 * call_cost +
               2 * unfold_cost * width_penalty(kernels) * static_cast<double>(divide_up(padded.length, kernels.lanes));
    }

    double as_complex_cost(size_t n) {
        const size_t length = n % 2 == 0 ? n / 2 : n;
        const double widening = n % 2 == 0 ? 0 : static_cast<double>(n);
        if (!is_smooth(n))
            return convolution_cost(n % 2 == 0 ? n - 2 : shortened(n, n + n / 2)) + widening;
        const line_split<Real> complex = best(length, false);
        const auto vectors = static_cast<double>(divide_up(n / 2, complex.kernels->lanes));
        return complex.cost + vectors * unfold_cost * width_penalty(*complex.kernels) + widening;
    }

    double tiled_cost(size_t build, size_t rows, size_t columns) {
        const size_t lanes = kernels_of<Real>(set_->builds[build]).lanes;
        return searches_[build].columns_cost(rows, columns) + transposition_cost(build, rows, columns) +
               searches_[build].columns_cost(columns, rows) +
               tiling_cost * static_cast<double>(rows * divide_up(columns, lanes));
    }

    const instruction_set* set_;
    std::vector<radix_search<Real>> searches_;
};

}  // namespace

bool is_smooth(size_t n) {
    return without_small_factors(n) == 1;
}

template <class Real>
std::vector<size_t> choose_radices(const simd::kernel_set<Real>& kernels, size_t rows) {
    radix_search<Real> search(kernels);
    std::vector<size_t> radices;
    do {
        radices.push_back(search.best(rows).radix);
        rows /= radices.back();
    } while (rows > 1);
    return radices;
}

template <class Real>
line_split<Real> choose_split(const instruction_set& set, size_t n, bool interleaved) {
    return split_search<Real>(set).best(n, interleaved);
}

template <class Real>
real_choice choose_real_method(const instruction_set& set, size_t n) {
    return split_search<Real>(set).best_real(n);
}

template <class Real>
size_t choose_padded_length(const instruction_set& set, size_t n, size_t taps) {
    split_search<Real> search(set);
    return search.best_padding(taps >= 2 * n - 2 ? taps : search.shortened(n, taps)).length;
}

template std::vector<size_t> choose_radices(const simd::kernel_set<float>&, size_t);
template std::vector<size_t> choose_radices(const simd::kernel_set<double>&, size_t);
template line_split<float> choose_split(const instruction_set&, size_t, bool);
template line_split<double> choose_split(const instruction_set&, size_t, bool);
template real_choice choose_real_method<float>(const instruction_set&, size_t);
template real_choice choose_real_method<double>(const instruction_set&, size_t);
template size_t choose_padded_length<float>(const instruction_set&, size_t, size_t);
template size_t choose_padded_length<double>(const instruction_set&, size_t, size_t);

}  // namespace kfft::detail::cpu
