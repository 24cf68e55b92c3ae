// Describes samples and pixels as they are stored, so that nothing needs converting before the analysis.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace kfft {

enum class sample_encoding { signed_integer, unsigned_integer, floating_point };

/// The default is little-endian float32.
struct sample_format {
    sample_encoding encoding = sample_encoding::floating_point;
    /// Bytes that a sample takes up: 1, 2, 3, 4 or 8.
    unsigned bytes = 4;
    /// How many of an integer's lowest bits carry the value.
    unsigned depth = 32;
    bool big_endian = false;

    friend bool operator==(const sample_format&, const sample_format&) = default;
};

/// Samples a second, which need not be a whole number. It takes any number, since braces would refuse to narrow an
/// integer variable to a plain double.
struct sample_rate {
    template <class Number>
    requires std::integral<Number> || std::floating_point<Number>
    constexpr sample_rate(Number per_second) : hertz(static_cast<double>(per_second)) {}
    constexpr operator double() const { return hertz; }

    double hertz;
};

struct audio_format {
    sample_rate rate = 48000;
    unsigned channels = 1;
    sample_format sample{};
    /// The speakers of the channels in their order, with the bits of a WAV file's mask; 0 is the usual layout for their
    /// count. Only a downmix with resampler=ffmpeg reads it.
    std::uint32_t channel_mask = 0;

    friend bool operator==(const audio_format&, const audio_format&) = default;
};

/// Borrowed samples at any alignment: one plane if interleaved, one per channel if planar, none for silence.
struct audio_block {
    std::span<const void* const> planes{};
    /// Samples per channel to pass over at the start of the planes.
    std::size_t offset = 0;
    /// Samples per channel.
    std::size_t length = 0;
};

/// One stored component's share of luma: weight × ((word >> shift) & mask).
struct luma_component {
    /// Bytes from one pixel's word to the next.
    unsigned step = 1;
    unsigned shift = 0;
    std::uint32_t mask = 0xff;
    float weight = 1.0F / 255;

    friend bool operator==(const luma_component&, const luma_component&) = default;
};

/// Luma, 0 for black and 1 for white, is the sum of the components' shares less `black`. The default is 8-bit grey.
struct video_format {
    std::size_t width = 0;
    std::size_t height = 0;
    /// The size of the word that holds a component: 1, 2 or 4.
    unsigned word_bytes = 1;
    bool big_endian = false;
    /// 1 for grey and YUV, 3 for RGB.
    unsigned component_count = 1;
    std::array<luma_component, 3> components{};
    float black = 0;
    /// Whether no frame follows the first. backend=auto then starts no GPU.
    bool is_still = false;
    /// Whether a word is a float in the CPU's byte order, which has no shift and no mask. Such frames lie in host
    /// memory, and one with a value that is NaN or whose share is beyond ±1e6 is refused.
    bool has_floats = false;

    friend bool operator==(const video_format&, const video_format&) = default;
};

/// Bytes from a row to the one below, which are negative in a frame that is stored from the bottom up. It takes any
/// integer, since braces would refuse to narrow a width's std::size_t to a plain std::ptrdiff_t.
struct signed_stride {
    /// As constexpr, it crashes g++ 12 where a template makes a frame.
    signed_stride(std::integral auto count) : bytes(static_cast<std::ptrdiff_t>(count)) {}
    operator std::ptrdiff_t() const { return bytes; }

    std::ptrdiff_t bytes;
};

/// A borrowed frame at any alignment.
struct video_frame {
    struct component {
        /// The word of the top left pixel.
        const void* first = nullptr;
        signed_stride stride = 0;
    };
    std::array<component, 3> components{};
};

}  // namespace kfft
