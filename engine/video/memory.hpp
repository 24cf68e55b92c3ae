// Where pictures and numbers lie: in the host's memory or on a device.
#pragma once

#include <kfft/video_stream.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace kfft::detail::video {

enum class memory_kind { host, device };

/// Borrowed rows of bytes. On a device they belong to the context of the backend that is given them.
struct rows {
    memory_kind memory = memory_kind::host;
    /// The address of the top row, which for CUDA is a device pointer. Within an `object`, its offset.
    std::uintptr_t first = 0;
    /// Bytes from a row to the one below. It is negative for a picture that is stored from the bottom up.
    std::ptrdiff_t stride = 0;
    /// For devices whose memory has no address: OpenCL's cl_mem, or the name of a GL texture.
    std::uintptr_t object = 0;
    /// As in video_target. Only a whole result has one.
    const stripe_taker* taker = nullptr;

    [[nodiscard]] static rows on_host(const void* top, std::ptrdiff_t stride) {
        return {memory_kind::host, reinterpret_cast<std::uintptr_t>(top), stride};
    }

    /// The part that starts `bytes` into row `y`.
    [[nodiscard]] rows from(std::size_t y, std::size_t bytes = 0) const {
        return {memory, first + static_cast<std::ptrdiff_t>(y) * stride + bytes, stride, object};
    }

    /// Only for host memory.
    template <class Value>
    [[nodiscard]] Value* row(std::size_t y) const {
        return reinterpret_cast<Value*>(from(y).first);  // NOLINT(performance-no-int-to-ptr)
    }
};

/// A video frame as it is stored, at any alignment: for each component of its video_format, the rows that start at
/// the word of the top left pixel. All lie in one kind of memory.
using source_frame = std::array<rows, 3>;

/// Memory that a backend gave out. It keeps what it needs of the backend alive, and any thread may destroy it once no
/// unfinished work uses it, even after the device has failed.
class memory_block {
public:
    virtual ~memory_block() = default;
    /// The block, which is aligned to at least 64 bytes, seen as rows that lie `stride` bytes apart.
    [[nodiscard]] virtual rows as_rows(std::ptrdiff_t stride) const = 0;
};

}  // namespace kfft::detail::video
