#include "audio/samples/sample_converter.hpp"

#include "common/float_lanes.hpp"
#include "fft/vector_math.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace kfft::detail {
namespace {

using reading = sample_converter::reading;

template <unsigned Bytes, std::endian Order>
auto load_word(const unsigned char* at) {
    using wide = std::conditional_t<Bytes == 8, std::uint64_t, std::uint32_t>;
    if constexpr (Order == std::endian::native && Bytes >= 2 && Bytes != 3) {
        std::conditional_t<Bytes == 2, std::uint16_t, wide> word;
        std::memcpy(&word, at, Bytes);
        return wide{word};
    } else {
        wide word = 0;
        for (unsigned i = 0; i < Bytes; ++i)
            word |= wide{at[i]} << 8 * (Order == std::endian::little ? i : Bytes - 1 - i);
        return word;
    }
}

/// `Step` is a std::integral_constant for mono and stereo, which lets the loop vectorise.
template <bool Floating, unsigned Bytes, std::endian Order, class Step>
bool read_run(const unsigned char* first, Step step, std::size_t count, reading rule, float* __restrict out) {
    std::int32_t any_wild = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto word = load_word<Bytes, Order>(first + i * step * Bytes);
        if constexpr (Floating) {
            // Compared as integers: that catches NaN too, and costs nothing extra on denormals.
            using stored = std::conditional_t<Bytes == 8, double, float>;
            const auto bits = std::bit_cast<std::int32_t>(static_cast<float>(std::bit_cast<stored>(word)));
            const std::int32_t size = bits & std::numeric_limits<std::int32_t>::max();
            const std::int32_t wild = -(size > std::bit_cast<std::int32_t>(rule.largest));
            const std::int32_t normal = -(size >= std::bit_cast<std::int32_t>(std::numeric_limits<float>::min()));
            any_wild |= wild;
            out[i] = std::bit_cast<float>(bits & normal & ~wild);
        } else {
            out[i] = static_cast<float>(static_cast<std::int32_t>((word << rule.shift) ^ rule.sign_flip)) * 0x1p-31F;
        }
    }
    return any_wild == 0;
}

template <bool Floating, unsigned Bytes, std::endian Order>
bool read(const unsigned char* first, std::size_t step, std::size_t count, reading rule, float* out) {
    const auto read_every = [=](auto fixed_step) {
        return vectorised([=] { return read_run<Floating, Bytes, Order>(first, fixed_step, count, rule, out); });
    };
    // The fast copy refuses samples beyond ±1e6, which no sound has.
    if (Floating && Bytes == 4 && Order == std::endian::native && step == 1 && copy_samples(first, {out, count}))
        return true;
    if (step == 1)
        return read_every(std::integral_constant<std::size_t, 1>{});
    if (step == 2)
        return read_every(std::integral_constant<std::size_t, 2>{});
    return read_run<Floating, Bytes, Order>(first, step, count, rule, out);
}

template <std::endian Order>
double float_at(const unsigned char* at, unsigned bytes) {
    return bytes == 8 ? std::bit_cast<double>(load_word<8, Order>(at)) : std::bit_cast<float>(load_word<4, Order>(at));
}

template <std::endian Order>
auto reader_of(const sample_format& format) {
    if (format.encoding < sample_encoding::signed_integer || format.encoding > sample_encoding::floating_point)
        throw settings_error("there is no sample encoding number " + std::to_string(static_cast<int>(format.encoding)));
    if (format.encoding == sample_encoding::floating_point) {
        if (format.bytes == 4 || format.bytes == 8)
            return format.bytes == 4 ? read<true, 4, Order> : read<true, 8, Order>;
    } else if (format.depth >= 1 && format.depth <= 8 * format.bytes) {
        switch (format.bytes) {
        case 1: return read<false, 1, std::endian::native>;
        case 2: return read<false, 2, Order>;
        case 3: return read<false, 3, Order>;
        case 4: return read<false, 4, Order>;
        default: break;
        }
    }
    throw settings_error("there is no sample format of " + std::to_string(format.bytes) + " bytes and a depth of " +
                         std::to_string(format.depth) + "; integers take 1 to 4 bytes, and floats 4 or 8");
}

std::uint32_t sign_flip_of(const sample_format& format, bool is_radio) {
    if (format.encoding != sample_encoding::unsigned_integer)
        return 0;
    return 0x80000000U | (is_radio && format.depth < 32 ? 0x80000000U >> format.depth : 0);
}

}  // namespace

sample_converter::sample_converter(const audio_format& format, float largest, bool is_radio)
    : format_(format), reading_{32 - format.sample.depth, sign_flip_of(format.sample, is_radio), largest},
      read_(format.sample.big_endian ? reader_of<std::endian::big>(format.sample)
                                     : reader_of<std::endian::little>(format.sample)) {}

bool sample_converter::convert(const audio_block& block, unsigned channel, float* out) const {
    if (block.planes.empty() || block.length == 0) {
        std::fill_n(out, block.length, 0.0F);
        return true;
    }
    const auto [first, step] = locate(block, channel);
    return read_(first, step, block.length, reading_, out);
}

void sample_converter::convert(const audio_block& block, unsigned channel, double* out) const {
    const sample_format& sample = format_.sample;
    const bool has_floats = sample.encoding == sample_encoding::floating_point;
    if (block.planes.empty() || (has_floats ? sample.bytes == 4 : sample.depth <= 24)) {
        std::array<float, 1024> piece;  // NOLINT(cppcoreguidelines-pro-type-member-init)
        for (std::size_t done = 0; done < block.length; done += piece.size()) {
            const std::size_t count = std::min(piece.size(), block.length - done);
            convert({block.planes, block.offset + done, count}, channel, piece.data());
            vectorised([&] { std::copy_n(piece.data(), count, out + done); });
        }
    } else if (has_floats) {
        read_floats(block, channel, out);
        std::replace_if(
            out, out + block.length, [&](double value) { return !(std::abs(value) <= reading_.largest); }, 0.0);
    } else {
        const auto [first, step] = locate(block, channel);
        for (std::size_t i = 0; i < block.length; ++i) {
            const unsigned char* at = first + i * step * 4;
            const std::uint32_t word =
                sample.big_endian ? load_word<4, std::endian::big>(at) : load_word<4, std::endian::little>(at);
            out[i] = static_cast<std::int32_t>((word << reading_.shift) ^ reading_.sign_flip) * 0x1p-31;
        }
    }
}

void sample_converter::read_floats(const audio_block& block, unsigned channel, double* out) const {
    const auto [first, step] = locate(block, channel);
    const unsigned bytes = format_.sample.bytes;
    for (std::size_t i = 0; i < block.length; ++i) {
        const unsigned char* at = first + i * step * bytes;
        out[i] = format_.sample.big_endian ? float_at<std::endian::big>(at, bytes)
                                           : float_at<std::endian::little>(at, bytes);
    }
}

std::pair<const unsigned char*, std::size_t> sample_converter::locate(const audio_block& block,
                                                                      unsigned channel) const {
    const bool interleaved = block.planes.size() == 1;
    if (!interleaved && block.planes.size() != format_.channels)
        throw data_error("a block of " + std::to_string(format_.channels) + " channels cannot have " +
                         std::to_string(block.planes.size()) + " planes");
    const std::size_t step = interleaved ? format_.channels : 1;
    const auto* plane = static_cast<const unsigned char*>(block.planes[interleaved ? 0 : channel]);
    if (plane == nullptr)
        throw data_error("a block has a plane that is null; for silence, give no planes at all");
    const std::size_t first = block.offset * step + (interleaved ? channel : 0);
    return {plane + first * format_.sample.bytes, step};
}

}  // namespace kfft::detail
