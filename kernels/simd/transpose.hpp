// Turns the lanes of some vectors into vectors of their own.
#pragma once

#include "kernels/simd/vector.hpp"

namespace kfft::simd::KFFT_TARGET {

/// Row `Row` of the transpose of the square of Group / Run runs that each group of the rows 0, Run, 2 × Run … holds.
/// The compiler shares the shuffles between rows.
template <size_t Group, size_t Run, size_t Row, size_t Steps = __builtin_ctzl(Group / Run), class V>
KFFT_INLINE V transposed_runs(const V* rows) {
    if constexpr (Steps == 0) {
        return rows[Row * Run];
    } else {
        constexpr size_t half = Group / Run / 2;
        return shuffle<unzip_lane<sizeof(V) / sizeof(rows[0][0]), Group, Run, Row / half>>(
            transposed_runs<Group, Run, Row % half * 2, Steps - 1>(rows),
            transposed_runs<Group, Run, Row % half * 2 + 1, Steps - 1>(rows));
    }
}

/// Calls out(i, lane i of all the rows) for each lane of a square.
template <class Real, size_t Side, class Out>
KFFT_INLINE void transpose(const vec<Real, Side>* rows, Out out) {
    constexpr size_t near = Side == 1 ? 1 : 16 / sizeof(Real);
    vec<Real, Side> mixed[Side];
    unroll<Side>([&](auto i) KFFT_LAMBDA { mixed[i] = transposed_runs<near, 1, i() % near>(rows + i / near * near); });
    unroll<Side>([&](auto i) KFFT_LAMBDA {
        constexpr size_t inside = i() / (Side / near);
        constexpr size_t group = i() % (Side / near);
        out(group * near + inside, transposed_runs<Side, near, group>(mixed + inside));
    });
}

template <size_t First, class V, size_t... I>
KFFT_INLINE auto lanes_from(V a, V b, std::index_sequence<I...>) {
    return __builtin_shufflevector(a, b, (First + I)...);
}

template <class Real, size_t Lanes>
struct cvec;

/// Transposes Height rows of Width lanes. It shuffles inside 128 bits as it takes rows, and moves 128 bits whole as it
/// gives columns. Those shuffles are the cheapest, and arithmetic on either side can run beside them.
template <class Real, size_t Height, size_t Width>
class transposer {
public:
    template <class Row>
    KFFT_INLINE void take(Row row) {
        unroll<side / near>([&](auto group) KFFT_LAMBDA {
            wide re[near];
            wide im[near];
            unroll<near>([&](auto i) KFFT_LAMBDA {
                const auto value = row(group * near + i);
                if constexpr (Height > Width) {
                    const auto below = row(group * near + i + side);
                    re[i] = lanes_from<0>(value.re, below.re, std::make_index_sequence<Height>{});
                    im[i] = lanes_from<0>(value.im, below.im, std::make_index_sequence<Height>{});
                } else {
                    re[i] = value.re;
                    im[i] = value.im;
                }
            });
            unroll<near>([&](auto i) KFFT_LAMBDA { re_[group * near + i] = transposed_runs<near, 1, i()>(re); });
            unroll<near>([&](auto i) KFFT_LAMBDA { im_[group * near + i] = transposed_runs<near, 1, i()>(im); });
        });
    }

    template <size_t Column>
    [[nodiscard]] KFFT_INLINE cvec<Real, Height> column() const {
        return {part_of_column<Column>(re_), part_of_column<Column>(im_)};
    }

private:
    static_assert(Height <= 2 * Width);
    static constexpr size_t side = Height < Width ? Height : Width;  // NOLINT(bugprone-branch-clone)
    static constexpr size_t near = side == 1 ? 1 : 16 / sizeof(Real);
    using wide = vec<Real, Height * Width / side>;

    template <size_t Column>
    static KFFT_INLINE vec<Real, Height> part_of_column(const wide* rows) {
        const wide value = transposed_runs<side, near, Column % side / near>(rows + Column % near);
        if constexpr (Height < Width)
            return lanes_from<Column / side * side>(value, value, std::make_index_sequence<side>{});
        else
            return value;
    }

    wide re_[side];
    wide im_[side];
};

}  // namespace kfft::simd::KFFT_TARGET
