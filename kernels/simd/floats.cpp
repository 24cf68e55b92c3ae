// Loops over floats and pixels. float_kernels.hpp says what each kernel does.
#include "kernels/simd/float_kernels.hpp"
#include "kernels/simd/logarithm.hpp"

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
    using bytes = vector_of<std::uint8_t, lanes<float>>::type;
    for (; i + lanes<float> <= count; i += lanes<float>) {
        const vec<float> step = -at_least(-at_least((load(values + i) - low) * gain + 0.5F, 0), -255);
        store(steps + i, __builtin_convertvector(__builtin_convertvector(step, vec<std::int32_t>), bytes));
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

/// Left to the compiler's vectoriser, which needs the step as a constant; 0 takes it from the run.
template <class Word, size_t Step, bool Swap>
void read_words(const pixel_run& pixels, bool add, float* __restrict luma) {
    const pixel_run run = pixels;
    const auto share = [&](size_t x) KFFT_LAMBDA {
        Word word;
        __builtin_memcpy(&word, run.first + x * (Step != 0 ? Step : run.step), sizeof word);
        std::uint32_t bits = word;
        if constexpr (Swap)
            bits = __builtin_bswap32(bits) >> (32 - 8 * sizeof word);
        return static_cast<float>(static_cast<std::int32_t>((bits >> run.shift) & run.mask));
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

void read_luma(const pixel_run& run, bool add, float* luma) {
    switch (run.word_bytes) {
    case 1: return read_component<std::uint8_t>(run, add, luma);
    case 2: return read_component<std::uint16_t>(run, add, luma);
    default: return read_component<std::uint32_t>(run, add, luma);
    }
}

}  // namespace

extern constinit const float_kernels floats{.scaled_log2 = map_scaled_log2,
                                            .decibels = map_decibels,
                                            .read_luma = read_luma,
                                            .weighted_sum = weighted_sum,
                                            .shift_and_scale = shift_and_scale,
                                            .quantise = quantise};

}  // namespace kfft::simd::KFFT_TARGET
