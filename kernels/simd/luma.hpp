// Reads luma from pixels of any layout. float_kernels.hpp says what each kernel does.
#pragma once

#include "kernels/simd/float_kernels.hpp"
#include "kernels/simd/vector.hpp"

#include <type_traits>

namespace kfft::simd::KFFT_TARGET {

/// Left to the compiler's vectoriser, which needs the step as a constant; 0 takes it from the run.
template <class Word, size_t Step, bool Swap>
void read_words(const pixel_run& pixels, bool add, float* __restrict luma) {
    const pixel_run run = pixels;
    const auto share = [&](size_t x) KFFT_LAMBDA {
        Word word;
        __builtin_memcpy(&word, run.first + x * (Step != 0 ? Step : run.step), sizeof word);
        if constexpr (std::is_same_v<Word, float>) {
            return word;
        } else {
            std::uint32_t bits = word;
            if constexpr (Swap)
                bits = __builtin_bswap32(bits) >> (32 - 8 * sizeof word);
            return static_cast<float>(static_cast<std::int32_t>((bits >> run.shift) & run.mask));
        }
    };
    if (add)
        for (size_t x = 0; x < run.count; ++x)
            luma[x] += share(x) * run.weight;
    else
        for (size_t x = 0; x < run.count; ++x)
            luma[x] = share(x) * run.weight;
}

template <class Word>
void read_component(const pixel_run& run, bool add, float* luma) {
    if (sizeof(Word) > 1 && run.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        return read_words<Word, 0, true>(run, add, luma);
    switch (run.step % sizeof(Word) == 0 ? run.step / sizeof(Word) : 0) {
    case 1: return read_words<Word, sizeof(Word), false>(run, add, luma);
    case 2: return read_words<Word, 2 * sizeof(Word), false>(run, add, luma);
    case 3: return read_words<Word, 3 * sizeof(Word), false>(run, add, luma);
    case 4: return read_words<Word, 4 * sizeof(Word), false>(run, add, luma);
    default: return read_words<Word, 0, false>(run, add, luma);
    }
}

inline void read_luma(const pixel_run& run, bool add, float* luma) {
    if (run.has_floats)
        return read_component<float>(run, add, luma);
    switch (run.word_bytes) {
    case 1: return read_component<std::uint8_t>(run, add, luma);
    case 2: return read_component<std::uint16_t>(run, add, luma);
    default: return read_component<std::uint32_t>(run, add, luma);
    }
}

}  // namespace kfft::simd::KFFT_TARGET
