// From places in a palette to a picture's pixels. frame_kernels.hpp says what each kernel does.
#pragma once

#include "kernels/simd/bytes.hpp"
#include "kernels/simd/frame_kernels.hpp"

#if defined(__aarch64__) && KFFT_VECTOR_BYTES != 0
#include <arm_neon.h>
#endif

namespace kfft::simd::KFFT_TARGET {

inline void pick_bytes(const std::uint8_t* from, const byte_picks* picks, size_t count, std::uint8_t* to) {
    for (const byte_picks* each = picks; each < picks + count; ++each) {
        const std::uint8_t* window = from + each->first;
        const size_t picked = each->count;
#if KFFT_VECTOR_BYTES >= 32
        store(to, _mm_shuffle_epi8(load<std::uint8_t, __m128i>(window), load<std::uint8_t, __m128i>(each->places)));
#elif defined(__aarch64__) && KFFT_VECTOR_BYTES != 0
        vst1q_u8(to, vqtbl1q_u8(vld1q_u8(window), vld1q_u8(each->places)));
#else
        for (size_t i = 0; i < picked; ++i)
            to[i] = window[each->places[i]];
#endif
        to += picked;
    }
}

inline void look_up(const std::uint8_t* steps, size_t count, const split_palette& colours, std::uint32_t* pixels) {
    size_t i = 0;
#if KFFT_VECTOR_BYTES == 64
    // The halves fit in sixteen registers. Each pair answers six bits of a step, and the other two choose.
    using words = vec<std::uint16_t>;
    __m512i parts[2][8];
    unroll<16>([&](auto part) KFFT_LAMBDA {
        parts[part / 8][part % 8] = _mm512_loadu_si512(colours.halves[part / 8] + part % 8 * 32);
    });
    for (; i < count && count >= 32; i += 32) {
        const size_t first = pulled_back(i, 32, count);
        const __m512i step = _mm512_maskz_cvtepu8_epi16(~0U, load<std::uint8_t, __m256i>(steps + first));
        const __mmask32 is_odd = _mm512_test_epi16_mask(step, _mm512_set1_epi16(64));
        const __mmask32 is_upper = _mm512_test_epi16_mask(step, _mm512_set1_epi16(128));
        const auto half_from = [&](const __m512i* part) KFFT_LAMBDA {
            const auto from = [&](size_t pair) KFFT_LAMBDA {
                return _mm512_permutex2var_epi16(part[2 * pair], step, part[2 * pair + 1]);
            };
            return words(_mm512_mask_blend_epi16(is_upper, _mm512_mask_blend_epi16(is_odd, from(0), from(1)),
                                                 _mm512_mask_blend_epi16(is_odd, from(2), from(3))));
        };
        const words low = half_from(parts[0]);
        const words high = half_from(parts[1]);
        store(pixels + first, shuffle<zip_lane<32, 32, 0>>(low, high));
        store(pixels + first + 16, shuffle<zip_lane<32, 32, 1>>(low, high));
    }
#endif
    const std::uint32_t* palette = colours.pixels;
    constexpr size_t at_once = 8;
    for (; i + at_once <= count; i += at_once)
        unroll<at_once>([&](auto next) KFFT_LAMBDA { pixels[i + next] = palette[steps[i + next]]; });
    for (; i < count; ++i)
        pixels[i] = palette[steps[i]];
}

inline void copy_past_cache(const std::uint32_t* from, size_t count, std::uint32_t* to) {
    size_t i = 0;
#if KFFT_VECTOR_BYTES >= 32
    constexpr size_t line = 16;
    for (; i < count && reinterpret_cast<std::uintptr_t>(to + i) % (line * sizeof *to) != 0; ++i)
        to[i] = from[i];
    for (; i + line <= count; i += line)
        unroll<2>([&](auto half) KFFT_LAMBDA {
            _mm256_stream_si256(reinterpret_cast<__m256i*>(to + i) + half,
                                load<std::uint32_t, __m256i>(from + i + 8 * half));
        });
#endif
    __builtin_memcpy(to + i, from + i, (count - i) * sizeof *to);
}

/// low × the low half of each lane + high × its high half. The halves are below 2^15.
template <class Lanes>
KFFT_INLINE Lanes weigh_halves(Lanes halves, std::int16_t low, std::int16_t high) {
#if KFFT_VECTOR_BYTES >= 32
    if constexpr (sizeof(Lanes) == KFFT_VECTOR_BYTES) {
        const ints factors = ints{} + (high * 0x10000 + static_cast<std::uint16_t>(low));
#if KFFT_VECTOR_BYTES == 64
        return ints(_mm512_madd_epi16(__m512i(halves), __m512i(factors)));
#else
        return ints(_mm256_madd_epi16(__m256i(halves), __m256i(factors)));
#endif
    }
#endif
    return (halves & 0xffff) * std::int32_t{low} + (halves >> 16) * std::int32_t{high};
}

/// The bytes of pixels, spread out so that four pixels can be added.
template <class Lanes>
struct spread_pixels {
    Lanes first_and_third;
    Lanes second;

    KFFT_INLINE static spread_pixels of(Lanes pixels) { return {pixels & 0x00ff00ff, pixels >> 8 & 0xff}; }
    KFFT_INLINE spread_pixels operator+(spread_pixels other) const {
        return {first_and_third + other.first_and_third, second + other.second};
    }
    /// Of the mean of 2^Log pixels.
    template <int Log>
    [[nodiscard]] KFFT_INLINE Lanes component(const component_factors& factors) const {
        return (weigh_halves(first_and_third, factors.of_byte[0], factors.of_byte[2]) +
                weigh_halves(second, factors.of_byte[1], 0) + (factors.offset << Log)) >>
               (15 + Log);
    }
};

inline void to_420(const row_pair& given, const component_factors* all_factors) {
    const row_pair rows = given;
    const component_factors factors[] = {all_factors[0], all_factors[1], all_factors[2]};
    size_t x = 0;
#if KFFT_VECTOR_BYTES != 0 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    constexpr size_t width = lanes<float>;
    for (; x + 2 * width <= rows.width; x += 2 * width) {
        if (x % 64 == 0) {
            unroll<2>([&](auto i) KFFT_LAMBDA { fetch_beyond(rows.luma[i] + x, 4 * rows.width); });
            fetch_beyond(rows.chroma[0] + (rows.chroma[1] == nullptr ? x : x / 2), 2 * rows.width);
            if (rows.chroma[1] != nullptr)
                fetch_beyond(rows.chroma[1] + x / 2, 2 * rows.width);
        }
        spread_pixels<ints> columns[2]{};
        unroll<4>([&](auto i) KFFT_LAMBDA {
            const size_t at = x + i % 2 * width;
            const auto pixels = spread_pixels<ints>::of(load<std::uint32_t, ints>(rows.pixels[i / 2] + at));
            store_narrowed<std::uint8_t>(rows.luma[i / 2] + at, pixels.template component<0>(factors[0]));
            columns[i % 2] = columns[i % 2] + pixels;
        });
        const auto add_neighbours = [](ints left, ints right) KFFT_LAMBDA {
            return shuffle<unzip_lane<width, width, 1, 0>>(left, right) +
                   shuffle<unzip_lane<width, width, 1, 1>>(left, right);
        };
        const spread_pixels<ints> squares{add_neighbours(columns[0].first_and_third, columns[1].first_and_third),
                                          add_neighbours(columns[0].second, columns[1].second)};
        const ints first = squares.component<2>(factors[1]);
        const ints second = squares.component<2>(factors[2]);
        if (rows.chroma[1] == nullptr) {
            store_narrowed<std::uint16_t>(rows.chroma[0] + x, first | second << 8);
        } else {
            store_narrowed<std::uint8_t>(rows.chroma[0] + x / 2, first);
            store_narrowed<std::uint8_t>(rows.chroma[1] + x / 2, second);
        }
    }
#endif
    for (; x < rows.width; x += 2) {
        spread_pixels<std::int32_t> square{};
        for (size_t i = 0; i < 4; ++i) {
            const size_t at = x + i % 2 < rows.width ? x + i % 2 : x;
            const auto* bytes = reinterpret_cast<const std::uint8_t*>(rows.pixels[i / 2] + at);
            const spread_pixels<std::int32_t> pixel{bytes[0] | bytes[2] << 16, bytes[1]};
            rows.luma[i / 2][at] = static_cast<std::uint8_t>(pixel.component<0>(factors[0]));
            square = square + pixel;
        }
        const bool is_paired = rows.chroma[1] == nullptr;
        rows.chroma[0][is_paired ? x : x / 2] = static_cast<std::uint8_t>(square.component<2>(factors[1]));
        (is_paired ? rows.chroma[0][x + 1] : rows.chroma[1][x / 2]) =
            static_cast<std::uint8_t>(square.component<2>(factors[2]));
    }
}

}  // namespace kfft::simd::KFFT_TARGET
