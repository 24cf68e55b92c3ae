#pragma once

#include <algorithm>
#include <cstddef>

namespace kfft::detail::video {

/// Where the centred spectrum of a real frame lies in its half plane, whose rows run from DC to the right. The left of
/// a centred row is the mirror image of another row.
struct half_plane {
    std::size_t width;
    std::size_t height;
    std::size_t columns = width / 2 + 1;

    [[nodiscard]] std::size_t size() const { return height * columns; }

    /// The rows of the half plane that make up the right and the left of a centred row.
    [[nodiscard]] std::size_t right_source(std::size_t row) const { return (row + height - height / 2) % height; }
    [[nodiscard]] std::size_t left_source(std::size_t row) const { return (height / 2 + height - row) % height; }
    /// The centred rows whose right and left a row of the half plane makes up.
    [[nodiscard]] std::size_t right_target(std::size_t row) const { return (height / 2 + row) % height; }
    [[nodiscard]] std::size_t left_target(std::size_t row) const { return left_source(row); }

    template <class Value>
    void write_right(const Value* half, Value* centred) const {
        std::copy_n(half, width - width / 2, centred + width / 2);
    }
    template <class Value>
    void write_left(const Value* half, Value* centred) const {
        std::reverse_copy(half + 1, half + columns, centred);
    }
};

}  // namespace kfft::detail::video
