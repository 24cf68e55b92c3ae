// The loops of the resampler. float_kernels.hpp describes their tables.
#pragma once

#include "kernels/simd/float_kernels.hpp"
#include "kernels/simd/vector.hpp"

namespace kfft::simd::KFFT_TARGET {

/// One group in each of `Periods` periods, which share the loads of its taps. No lanes are ever added together, and a
/// value is the same chain of sums however many periods run beside it.
template <size_t Periods>
void filter_group(const phase_groups& table, size_t group, const float* in, float* out) {
    constexpr size_t width = lanes<float>;
    const float* taps = table.taps + group * table.span * width;
    const size_t stride = table.period_in;
    in += table.starts[group];
    vec<float> sums[Periods]{};
#pragma GCC unroll 2
    for (const float* end = in + table.span; in != end; ++in, taps += width) {
        const vec<float> tap = load(taps);
        unroll<Periods>([&](auto period) KFFT_LAMBDA { sums[period] += tap * in[period * stride]; });
    }
    const size_t count = table.period_out - group * width;
    unroll<Periods>([&](auto period) KFFT_LAMBDA {
        float* to = out + group * width + period * table.period_out;
        if (count >= width)
            store(to, sums[period]);
        else
            store_first<float>(to, sums[period], count);
    });
}

inline void filter_groups(const phase_groups& table, const float* in, size_t first, size_t count, float* out) {
    // Eight chains keep two multipliers busy, and their samples stay in the first cache from group to group.
    constexpr size_t most = 8;
    constexpr decltype(&filter_group<1>) by_periods[most]{filter_group<1>, filter_group<2>, filter_group<3>,
                                                          filter_group<4>, filter_group<5>, filter_group<6>,
                                                          filter_group<7>, filter_group<8>};
    const size_t groups = table.group_count;
    for (; count != 0; in += most * table.period_in, out += most * table.period_out) {
        const size_t now = count < most * groups ? count : most * groups;
        const size_t whole_periods = now / groups;
        for (size_t i = 0; i < groups && i < now; ++i) {
            const size_t wraps = first + i >= groups ? 1 : 0;
            by_periods[whole_periods - (i < now - whole_periods * groups ? 0 : 1)](
                table, first + i - wraps * groups, in + wraps * table.period_in, out + wraps * table.period_out);
        }
        count -= now;
    }
}

inline void filter_between_rows(const phase_rows& rows, const float* in, std::uint64_t phase, size_t count,
                                float* out) {
    const phase_rows table = rows;
    const double rows_per_phase = static_cast<double>(table.row_count) / static_cast<double>(table.phases);
    const std::uint64_t whole_step = table.step / table.phases;
    const std::uint64_t part_step = table.step % table.phases;
    for (size_t n = 0; n < count; ++n) {
        const double place = static_cast<double>(static_cast<std::int64_t>(phase)) * rows_per_phase;
        const auto row = static_cast<std::int32_t>(place);
        const float* taps = table.taps + static_cast<size_t>(row) * table.width;
        vec<float> before{};
        vec<float> after{};
        for (size_t i = 0; i < table.width; i += lanes<float>) {
            const vec<float> samples = in_register(load(in + i));
            before += samples * load(taps + i);
            after += samples * load(taps + table.width + i);
        }
        out[n] = fold_lanes<float, lanes<float>>(before + (after - before) * static_cast<float>(place - row),
                                                 [](auto a, auto b) KFFT_LAMBDA { return a + b; });
        phase += part_step;
        const std::uint64_t carry = phase >= table.phases ? 1 : 0;
        phase -= carry * table.phases;
        in += whole_step + carry;
    }
}

}  // namespace kfft::simd::KFFT_TARGET
