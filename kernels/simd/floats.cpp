// The general loops over floats, and the table of all kernels that float_kernels.hpp describes.
#include "kernels/simd/filters.hpp"
#include "kernels/simd/float_kernels.hpp"
#include "kernels/simd/frames.hpp"
#include "kernels/simd/logarithm.hpp"
#include "kernels/simd/luma.hpp"
#include "kernels/simd/matrix.hpp"
#include "kernels/simd/phase.hpp"
#include "kernels/simd/polyphase.hpp"
#include "kernels/simd/reassignment.hpp"
#include "kernels/simd/samples.hpp"
#include "kernels/simd/symmetric_filters.hpp"

namespace kfft::simd::KFFT_TARGET {
namespace {

void map_scaled_log2(const float* in, size_t count, float floor, float scale, float offset, float* out) {
    map_floats(in, count, out,
               [=](vec<float> value) KFFT_LAMBDA { return scaled_log2(at_least(value, floor), scale) + offset; });
}

void shift_and_scale(float* values, size_t count, float origin, float gain) {
    map_floats(values, count, values, [=](vec<float> value) KFFT_LAMBDA { return (value - origin) * gain; });
}

void quantise(const float* values, size_t count, float low, float gain, std::uint8_t* __restrict steps) {
    size_t i = 0;
#if KFFT_VECTOR_BYTES != 0
    for (; i + lanes<float> <= count; i += lanes<float>) {
        const vec<float> step = -at_least(-at_least((load(values + i) - low) * gain + 0.5F, 0), -255);
#if KFFT_VECTOR_BYTES == 16 && defined(__aarch64__)
        // GCC 12 narrows the plain form one lane at a time.
        const uint16x4_t words = vmovn_u32(vcvtq_u32_f32(step));
        const uint8x8_t twice = vmovn_u16(vcombine_u16(words, words));
        store(steps + i, vget_lane_u32(vreinterpret_u32_u8(twice), 0));
#else
        using bytes = vec<std::uint8_t, lanes<float>>;
        store(steps + i, __builtin_convertvector(__builtin_convertvector(step, vec<std::int32_t>), bytes));
#endif
    }
#endif
    for (; i < count; ++i) {
        const float step = (values[i] - low) * gain + 0.5F;
        steps[i] = static_cast<std::uint8_t>(step > 0 ? (step < 255 ? step : 255) : 0);
    }
}

float weighted_sum(const float* values, const float* weights, size_t count, float origin) {
    constexpr size_t chains = 4;
    vec<float> sums[chains]{};
    size_t i = 0;
    for (; i + chains * lanes<float> <= count; i += chains * lanes<float>)
        unroll<chains>([&](auto chain) KFFT_LAMBDA {
            const size_t at = i + chain * lanes<float>;
            sums[chain] += (load(values + at) - origin) * load(weights + at);
        });
    float parts[lanes<float>];
    store(parts, sums[0] + sums[1] + (sums[2] + sums[3]));
    double total = 0;
    for (const float part : parts)
        total += part;
    for (; i < count; ++i)
        total += (values[i] - origin) * weights[i];
    return static_cast<float>(total);
}

/// Without their signs, floats are in the order of their bits, and NaN lies above all others.
float peak_of(const unsigned char* first, size_t step, size_t count) {
    const auto search = [&](auto distance) KFFT_LAMBDA {
        std::int32_t peak = 0;
        for (size_t i = 0; i < count; ++i) {
            const std::int32_t size = load<unsigned char, std::int32_t>(first + i * distance) & 0x7fffffff;
            peak = size > peak ? size : peak;
        }
        return __builtin_bit_cast(float, peak);
    };
    return step == sizeof(float) ? search(fixed_index<sizeof(float)>) : search(step);
}

void scaled_log2_of_sum(const float* in, size_t count, float addend, float scale, float offset, float* out) {
    map_floats(in, count, out,
               [=](vec<float> value) KFFT_LAMBDA { return scaled_log2(value + addend, scale) + offset; });
}

KFFT_INLINE vec<float> root_of(vec<float> value) {
#if KFFT_VECTOR_BYTES == 64
    return _mm512_maskz_sqrt_ps(0xffff, value);
#elif KFFT_VECTOR_BYTES == 32
    return _mm256_sqrt_ps(value);
#elif KFFT_VECTOR_BYTES == 16 && defined(__SSE__)
    return __builtin_ia32_sqrtps(value);
#elif KFFT_VECTOR_BYTES == 16 && defined(__aarch64__)
    asm("fsqrt %0.4s, %0.4s" : "+w"(value));
    return value;
#elif KFFT_VECTOR_BYTES == 16
    unroll<4>([&](auto lane) KFFT_LAMBDA { value[size_t{lane}] = __builtin_sqrtf(value[size_t{lane}]); });
    return value;
#else
    return __builtin_sqrtf(value);
#endif
}

void take_roots(const float* in, size_t count, float addend, float* out) {
    map_floats(in, count, out, [=](vec<float> value) KFFT_LAMBDA { return root_of(value + addend); });
}

float highest_of(const float* values, size_t count) {
    constexpr size_t chains = 4;
    const auto higher = [](auto a, auto b) KFFT_LAMBDA { return a > b ? a : b; };
    vec<float> highs[chains];
    for (vec<float>& high : highs)
        high = values[0] - vec<float>{};
    size_t i = 0;
    for (; i + chains * lanes<float> <= count; i += chains * lanes<float>)
        unroll<chains>([&](auto chain) KFFT_LAMBDA {
            highs[chain] = higher(highs[chain], load(values + i + chain * lanes<float>));
        });
    float highest =
        fold_lanes<float, lanes<float>>(higher(higher(highs[0], highs[1]), higher(highs[2], highs[3])), higher);
    for (; i < count; ++i)
        highest = higher(highest, values[i]);
    return highest;
}

void raise_to(float* values, size_t count, float lowest) {
    map_floats(values, count, values, [=](vec<float> value) KFFT_LAMBDA { return at_least(value, lowest); });
}

double mean_of(const float* values, size_t count) {
    // Measured from one value, so that a constant's mean is exact and an offset costs no precision.
    const float origin = values[0];
    constexpr size_t chains = 4;
    constexpr size_t longest_run = 128 * lanes<float> / chains;
    const size_t whole = count - count % lanes<float>;
    double total = 0;
    for (size_t i = 0; i < whole;) {
        const size_t end = whole - i < longest_run ? whole : i + longest_run;
        vec<float> sums[chains]{};
        for (; i + chains * lanes<float> <= end; i += chains * lanes<float>)
            unroll<chains>([&](auto chain)
                               KFFT_LAMBDA { sums[chain] += load(values + i + chain * lanes<float>) - origin; });
        for (; i < end; i += lanes<float>)
            sums[0] += load(values + i) - origin;
        total += fold_lanes<float, lanes<float>>(sums[0] + sums[1] + (sums[2] + sums[3]),
                                                 [](auto a, auto b) KFFT_LAMBDA { return a + b; });
    }
    for (size_t i = whole; i < count; ++i)
        total += values[i] - origin;
    return origin + total * (1 / static_cast<double>(count));
}

void add_to(float* __restrict sums, const float* __restrict values, size_t count) {
    for (size_t i = 0; i < count; ++i)
        sums[i] += values[i];
}

template <size_t Mixes>
KFFT_INLINE void mix_rows_by(const row_mixes mixes, const float* factors, float* out) {
    constexpr size_t chains = 4;
    for (size_t column = 0; column < mixes.width; column += lanes<float>) {
        vec<float> sums[Mixes][chains]{};
        const auto add = [&](size_t i, auto chain) KFFT_LAMBDA {
            const vec<float> row = load(mixes.rows + i * mixes.width + column);
            unroll<Mixes>([&](auto mix) KFFT_LAMBDA { sums[mix][chain] += factors[mix * mixes.stride + i] * row; });
        };
        size_t i = 0;
        for (; i + chains <= mixes.row_count; i += chains)
            unroll<chains>([&](auto chain) KFFT_LAMBDA { add(i + chain, chain); });
        for (; i < mixes.row_count; ++i)
            add(i, fixed_index<0>);
        unroll<Mixes>([&](auto mix) KFFT_LAMBDA {
            store(out + mix * mixes.width + column, sums[mix][0] + sums[mix][1] + (sums[mix][2] + sums[mix][3]));
        });
    }
}

/// Several mixes share the loads of the rows, which would otherwise set the pace.
void mix_rows(const row_mixes& mixes, const float* factors, size_t count, float* out) {
    constexpr size_t together = KFFT_REGISTERS == 32 ? 6 : 3;
    for (; count >= together; count -= together, factors += together * mixes.stride, out += together * mixes.width)
        mix_rows_by<together>(mixes, factors, out);
    for (; count != 0; --count, factors += mixes.stride, out += mixes.width)
        mix_rows_by<1>(mixes, factors, out);
}

bool scale_stored(const void* in, size_t count, float scale, float largest, float* __restrict out) {
    const auto most = __builtin_bit_cast(std::int32_t, largest);
    std::int32_t highest = 0;
    for (size_t i = 0; i < count; ++i) {
        const auto bits =
            __builtin_bit_cast(std::int32_t, load<char, float>(static_cast<const char*>(in) + 4 * i) * scale);
        const std::int32_t size = bits & 0x7fffffff;
        highest = size > highest ? size : highest;
        store(out + i, size <= most ? bits : 0);
    }
    return highest <= most;
}

#if KFFT_VECTOR_BYTES == 64
template <size_t Distance>
constexpr size_t lane_across(size_t lane) {
    return lane ^ Distance;
}

/// Rows share the loads of the places and weights, which would otherwise set the pace.
template <size_t Rows>
KFFT_INLINE void sum_tiles_of(const tiled_bands bands, const float* rows, float* out) {
    const band_tile::step* step = bands.steps;
    for (const band_tile* next = bands.tiles; next != bands.tiles + bands.tile_count; ++next) {
        const band_tile tile = *next;
        vec<float> low[Rows];
        vec<float> high[Rows];
        vec<float> sums[Rows]{};
        unroll<Rows>([&](auto row) KFFT_LAMBDA {
            low[row] = load(rows + row * bands.row_size + tile.first_bin);
            high[row] = load(rows + row * bands.row_size + tile.first_bin + band_tile::lanes);
        });
        for (const band_tile::step* end = step + tile.step_count; step != end; ++step) {
            const __m512i places = _mm512_load_si512(step->places);
            const vec<float> weights = load(step->weights);
            unroll<Rows>([&](auto row) KFFT_LAMBDA {
                sums[row] = _mm512_fmadd_ps(_mm512_permutex2var_ps(low[row], places, high[row]), weights, sums[row]);
            });
        }
        unroll<Rows>([&](auto row) KFFT_LAMBDA {
            if (tile.parts >= 2)
                sums[row] += shuffle<lane_across<8>>(sums[row], sums[row]);
            if (tile.parts == 4)
                sums[row] += shuffle<lane_across<4>>(sums[row], sums[row]);
            store_first<float>(out + row * bands.band_count, sums[row], tile.band_count);
        });
        out += tile.band_count;
    }
}

void sum_tiles(const tiled_bands& bands, const float* rows, size_t count, float* out) {
    for (; count >= 8; count -= 8, rows += 8 * bands.row_size, out += 8 * bands.band_count)
        sum_tiles_of<8>(bands, rows, out);
    for (; count >= 4; count -= 4, rows += 4 * bands.row_size, out += 4 * bands.band_count)
        sum_tiles_of<4>(bands, rows, out);
    for (; count != 0; --count, rows += bands.row_size, out += bands.band_count)
        sum_tiles_of<1>(bands, rows, out);
}
#else
constexpr decltype(float_kernels::sum_tiles) sum_tiles = nullptr;
#endif

}  // namespace

extern constinit const float_kernels floats{.frames = &frames,
                                            .filters = &filters,
                                            .scaled_log2 = map_scaled_log2,
                                            .decibels = map_decibels,
                                            .read_luma = read_luma,
                                            .weighted_sum = weighted_sum,
                                            .shift_and_scale = shift_and_scale,
                                            .quantise = quantise,
                                            .scaled_log2_of_sum = scaled_log2_of_sum,
                                            .take_roots = take_roots,
                                            .highest_of = highest_of,
                                            .raise_to = raise_to,
                                            .mean_of = mean_of,
                                            .pre_emphasise = pre_emphasise,
                                            .take_phases = take_phases,
                                            .add_to = add_to,
                                            .mix_rows = mix_rows,
                                            .halve_rate = halve_rate,
                                            .correct_weighting = correct_weighting,
                                            .pass_highs = pass_highs,
                                            .correlate = correlate,
                                            .reassign = reassign,
                                            .scale_stored = scale_stored,
                                            .slide_and_add = slide_and_add,
                                            .copy_samples = copy_samples,
                                            .sum_tiles = sum_tiles,
                                            .lanes = lanes<float>,
                                            .filter_groups = filter_groups,
                                            .filter_between_rows = filter_between_rows,
                                            .transpose_floats = transpose_matrix<float>,
                                            .transpose_doubles = transpose_matrix<double>,
                                            .peak_of = peak_of};

}  // namespace kfft::simd::KFFT_TARGET
