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

/// Past this a line, its twiddles and its scratch leave a core's own cache, and two trips through tiles are faster.
constexpr size_t largest_untiled_bytes = size_t{512} << 10;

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

    std::optional<line_split<Real>> best_real(size_t n) {
        const line_split<Real> complex = best(n % 2 == 0 ? n / 2 : n, false);
        const auto vectors = static_cast<double>(divide_up(n / 2, complex.kernels->lanes));
        double least = complex.cost + vectors * unfold_cost * width_penalty(*complex.kernels);
        std::optional<line_split<Real>> result;
        for (size_t build = 0; build < searches_.size() && n * sizeof(Real) <= largest_untiled_bytes; ++build) {
            const auto& kernels = kernels_of<Real>(set_->builds[build]);
            for (size_t radix = 2; radix <= simd::max_real_radix; ++radix) {
                if (n % radix != 0 || n / radix < kernels.lanes || kernels.spread_real[radix] == nullptr)
                    continue;
                const double cost = direct_real_cost(build, radix, n / radix) * width_penalty(kernels);
                if (cost < least) {
                    least = cost;
                    result = {&kernels, radix, false, cost};
                }
            }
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
        return inputs * real_codelet_cost + transposition_cost(build, lanes, columns) +
               searches_[build].columns_cost(columns, lanes) + mirror_cost * static_cast<double>(columns);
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
    for (size_t factor = 2; factor <= simd::max_radix; ++factor)
        while (n % factor == 0)
            n /= factor;
    return n == 1;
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
std::optional<line_split<Real>> choose_real_split(const instruction_set& set, size_t n) {
    return is_smooth(n) ? split_search<Real>(set).best_real(n) : std::nullopt;
}

template <class Real>
size_t choose_padded_length(const instruction_set& set, size_t least) {
    split_search<Real> search(set);
    size_t best_length = 0;
    double best_cost = unaffordable;
    for (const size_t odd : {1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45, 63, 75, 135}) {
        const size_t length = odd * std::bit_ceil(divide_up(least, odd));
        if (const double cost = search.best(length, false).cost; cost < best_cost) {
            best_cost = cost;
            best_length = length;
        }
    }
    return best_length;
}

template std::vector<size_t> choose_radices(const simd::kernel_set<float>&, size_t);
template std::vector<size_t> choose_radices(const simd::kernel_set<double>&, size_t);
template line_split<float> choose_split(const instruction_set&, size_t, bool);
template line_split<double> choose_split(const instruction_set&, size_t, bool);
template std::optional<line_split<float>> choose_real_split(const instruction_set&, size_t);
template std::optional<line_split<double>> choose_real_split(const instruction_set&, size_t);
template size_t choose_padded_length<float>(const instruction_set&, size_t);
template size_t choose_padded_length<double>(const instruction_set&, size_t);

}  // namespace kfft::detail::cpu
