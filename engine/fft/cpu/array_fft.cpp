#include "fft/cpu/array_fft.hpp"

#include "fft/cpu/column_fft.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/cpu/real_inverse.hpp"
#include "kernels/simd/frame_kernels.hpp"

#include <cstring>
#include <optional>

namespace kfft::detail::cpu {

using std::size_t;

/// The transforms along the middle axis of an array.
template <class Real>
class axis_fft {
public:
    virtual ~axis_fft() = default;
    virtual void run(const Real* in, Real* out, direction, Real scale) = 0;
};

namespace {

/// A tile of longer columns would leave the cache.
bool fits_tiles(size_t height) {
    return height <= 8192 && is_smooth(height);
}

/// One side of the transform of a line.
struct line_side {
    size_t count;
    /// The Reals in an element: 1 or 2.
    size_t parts;

    [[nodiscard]] size_t size() const { return count * parts; }
};

/// An array of outer × length × inner.
struct axis_shape {
    array_kind kind;
    size_t outer;
    size_t length;
    size_t inner;

    [[nodiscard]] line_side side(bool is_real) const {
        return is_real ? line_side{length, 1} : line_side{bins_of(kind, length), 2};
    }
    [[nodiscard]] line_side in() const { return side(kind == array_kind::from_real); }
    [[nodiscard]] line_side out() const { return side(kind == array_kind::to_real); }
};

/// One line of any kind, with no gaps.
template <class Real>
class any_line {
public:
    any_line(const instruction_set& set, axis_shape size, unsigned threads)
        : kernels_(widest_kernels<Real>(set)), out_(size.out()) {
        if constexpr (std::is_same_v<Real, float>)
            if (const auto* kernel = find_short_kernel(set, &simd::line_kernels::short_complex, size.length))
                unrolled_ = kernel->run;
        if (size.kind == array_kind::from_real)
            from_real_ = make_real_fft<Real>(set, size.length, threads);
        else if (size.kind == array_kind::to_real)
            to_real_.emplace(set, size.length, threads);
        else if (unrolled_ == nullptr)
            complex_ = make_line_fft<Real>(set, size.length, true, threads);
    }

    void run(const Real* in, Real* out, direction way, Real scale) {
        if (from_real_)
            from_real_->to_bins(in, out);
        else if (to_real_)
            to_real_->run(in, out);
        else
            run_complex(in, out, way);
        if (scale != 1)
            std::transform(out, out + out_.size(), out, [scale](Real part) { return part * scale; });
    }

private:
    void run_complex(const Real* in, Real* out, direction way) {
        if (complex_)
            complex_->forward(in, nullptr, {out, nullptr});
        else
            unrolled_(in, out);
        if (way == direction::inverse)
            kernels_.reverse(out, out_.count);
    }

    const simd::kernel_set<Real>& kernels_;
    line_side out_;
    /// The first of these that is not empty runs.
    std::unique_ptr<real_fft<Real>> from_real_;
    std::optional<real_inverse<Real>> to_real_;
    std::unique_ptr<line_fft<Real>> complex_;
    void (*unrolled_)(const Real*, Real*) = nullptr;
};

template <class Real>
struct workspace {
    any_line<Real> line;
    aligned_buffer<Real> rows;
};

/// Along the last axis.
template <class Real>
class along_rows final : public axis_fft<Real> {
public:
    along_rows(const instruction_set& set, axis_shape size, unsigned workers)
        : frames_(*set.floats.frames), count_(size.outer), in_size_(size.in().size()), out_size_(size.out().size()),
          fetches_ahead_(in_size_ * sizeof(Real) <= longest_cached_row),
          streams_(fetches_ahead_ && out_size_ * sizeof(Real) >= shortest_streamed_row &&
                   count_ * (in_size_ + out_size_) * sizeof(Real) > last_cache_bytes) {
        while (rooms_.size() < std::min<size_t>(workers, count_))
            rooms_.push_back({{set, size, count_ == 1 ? workers : 1}, aligned_buffer<Real>(streams_ ? out_size_ : 0)});
    }

    void run(const Real* in, Real* out, direction way, Real scale) override {
        if (count_ == 1)
            return rooms_.front().line.run(in, out, way, scale);
        const bool streams = streams_ && out != in;
        parallel_for(count_, rooms_.size(), [&](size_t row, unsigned worker) {
            Real* place = out + row * out_size_;
            if (fetches_ahead_ && row + 1 < count_) {
                prefetch(in + (row + 1) * in_size_, in_size_);
                prefetch(place + out_size_, out != in && !streams ? out_size_ : 0);
            }
            Real* result = streams ? rooms_[worker].rows.data() : place;
            rooms_[worker].line.run(in + row * in_size_, result, way, scale);
            if (streams)
                stream(result, place);
        });
        end_copies_past_cache();
    }

private:
    /// In bytes.
    static constexpr size_t shortest_streamed_row = size_t{8} << 10;
    static constexpr size_t longest_cached_row = size_t{64} << 10;

    void stream(const Real* row, Real* place) const {
        using word = std::uint32_t;
        frames_.copy_past_cache(reinterpret_cast<const word*>(row), out_size_ * (sizeof(Real) / sizeof(word)),
                                reinterpret_cast<word*>(place));
    }

    const simd::frame_kernels& frames_;
    size_t count_;
    size_t in_size_;
    size_t out_size_;
    bool fetches_ahead_;
    /// Whether results go past the cache, which spares reading the memory that they replace.
    bool streams_;
    std::vector<workspace<Real>> rooms_;
};

/// Along another axis, of complex numbers, with a column in each lane.
template <class Real>
class along_columns final : public axis_fft<Real> {
public:
    along_columns(const instruction_set& set, axis_shape size, unsigned workers)
        : count_(size.outer), plane_size_(2 * size.length * size.inner) {
        const bool shares_planes = count_ >= size_t{2} * workers;
        while (planes_.size() < (shares_planes ? workers : 1))
            planes_.emplace_back(set, shape{size.length, size.inner}, shares_planes ? 1 : workers);
    }

    void run(const Real* in, Real* out, direction way, Real scale) override {
        parallel_for(count_, planes_.size(), [&](size_t plane, unsigned worker) {
            planes_[worker].run(in + plane * plane_size_, out + plane * plane_size_, way, scale);
        });
    }

private:
    size_t count_;
    size_t plane_size_;
    std::vector<column_fft<Real>> planes_;
};

/// Along another axis, of any kind. A few columns at a time become rows, and their results columns again.
template <class Real>
class through_rows final : public axis_fft<Real> {
public:
    through_rows(const instruction_set& set, axis_shape size, unsigned workers)
        : floats_(set.floats), shape_(size), in_(size.in()), out_(size.out()),
          stride_(skewed<Real>(std::max(in_.size(), out_.size()))), width_(width_for(stride_, size.inner)),
          tiles_across_(divide_up(size.inner, width_)) {
        while (rooms_.size() < std::min<size_t>(workers, size.outer * tiles_across_))
            rooms_.push_back({{set, size, 1}, aligned_buffer<Real>((width_ + 1) * stride_)});
    }

    void run(const Real* in, Real* out, direction way, Real scale) override {
        const size_t inner = shape_.inner;
        parallel_for(shape_.outer * tiles_across_, rooms_.size(), [&](size_t tile, unsigned worker) {
            const size_t plane = tile / tiles_across_;
            const size_t first = tile % tiles_across_ * width_;
            const size_t columns = std::min(width_, inner - first);
            Real* rows = rooms_[worker].rows.data();
            // Each result takes the place of the row before.
            in_strips(in + (plane * in_.count * inner + first) * in_.parts, in_, columns,
                      [&](const Real* strip, size_t top, size_t height) {
                          transpose(strip, inner, {height, columns}, in_.parts, rows + stride_ + top * in_.parts,
                                    stride_ / in_.parts);
                      });
            for (size_t row = 0; row < columns; ++row)
                rooms_[worker].line.run(rows + (row + 1) * stride_, rows + row * stride_, way, scale);
            in_strips(out + (plane * out_.count * inner + first) * out_.parts, out_, columns,
                      [&](Real* strip, size_t top, size_t height) {
                          transpose(rows + top * out_.parts, stride_ / out_.parts, {columns, height}, out_.parts, strip,
                                    inner);
                      });
        });
    }

private:
    /// Wide enough to use whole cache lines, unless the columns are very long.
    static size_t width_for(size_t stride, size_t columns) {
        constexpr size_t row_bytes = 256;
        constexpr size_t tile_bytes = size_t{16} << 20;
        return std::min(columns, std::clamp<size_t>(tile_bytes / sizeof(Real) / stride, 1, row_bytes / sizeof(Real)));
    }

    /// Calls move(strip, top, height) down some columns of the array. Their rows lie too far apart for the CPU to
    /// fetch them ahead by itself.
    template <class Pointer, class Move>
    void in_strips(Pointer first, line_side side, size_t columns, Move move) const {
        const size_t stride = shape_.inner * side.parts;
        const size_t height = shape_.inner == columns ? side.count : 16;
        for (size_t top = 0; top < side.count; top += height) {
            for (size_t row = top + height; row < std::min(top + 2 * height, side.count); ++row)
                prefetch(first + row * stride, columns * side.parts + 64 / sizeof(Real) - 1);
            move(first + top * stride, top, std::min(height, side.count - top));
        }
    }

    /// Strides count elements, which have this many parts.
    void transpose(const Real* in, size_t in_stride, shape size, size_t parts, Real* out, size_t out_stride) const {
        if (parts * sizeof(Real) == sizeof(float))
            return floats_.transpose_floats(reinterpret_cast<const float*>(in), in_stride, size.rows, size.cols,
                                            reinterpret_cast<float*>(out), out_stride);
        if (parts * sizeof(Real) == sizeof(double))
            return floats_.transpose_doubles(reinterpret_cast<const double*>(in), in_stride, size.rows, size.cols,
                                             reinterpret_cast<double*>(out), out_stride);
        constexpr size_t side = 16;
        for (size_t top = 0; top < size.rows; top += side)
            for (size_t column = 0; column < size.cols; ++column)
                for (size_t row = top; row < std::min(top + side, size.rows); ++row)
                    std::memcpy(out + 2 * (column * out_stride + row), in + 2 * (row * in_stride + column),
                                2 * sizeof(Real));
    }

    const simd::float_kernels& floats_;
    axis_shape shape_;
    line_side in_;
    line_side out_;
    size_t stride_;
    size_t width_;
    size_t tiles_across_;
    std::vector<workspace<Real>> rooms_;
};

/// Both axes of planes that become real, with an even width. The output is as large as all columns of bins but the
/// last, so it holds them between the two passes, and a third array need not cross the cache.
template <class Real>
class planes_to_real final : public axis_fft<Real> {
public:
    planes_to_real(const instruction_set& set, shape size, unsigned workers)
        : size_(size), columns_(set, {size.rows, size.cols / 2}, workers), last_column_(set, {size.rows, 1}, 1),
          last_bins_(2 * size.rows) {
        while (rooms_.size() < workers)
            rooms_.push_back({{set, {array_kind::to_real, 1, size.cols, 1}, 1}, aligned_buffer<Real>(size.cols + 2)});
    }

    void run(const Real* in, Real* out, direction way, Real scale) override {
        const size_t width = size_.cols;
        for (size_t plane = 0; plane < size_.batch;
             ++plane, in += size_.rows * (width + 2), out += size_.rows * width) {
            columns_.run(in, width + 2, out, width, way, scale);
            last_column_.run(in + width, width + 2, last_bins_.data(), 2, way, scale);
            parallel_for(size_.rows, rooms_.size(), [&](size_t row, unsigned worker) {
                Real* place = out + row * width;
                Real* bins = rooms_[worker].rows.data();
                std::copy_n(place, width, bins);
                std::copy_n(&last_bins_[2 * row], 2, bins + width);
                prefetch(place + width, row + 1 < size_.rows ? width : 0);
                rooms_[worker].line.run(bins, place, way, 1);
            });
        }
    }

private:
    shape size_;
    column_fft<Real> columns_;
    column_fft<Real> last_column_;
    aligned_buffer<Real> last_bins_;
    std::vector<workspace<Real>> rooms_;
};

template <class Real>
std::unique_ptr<axis_fft<Real>> make_axis_fft(const instruction_set& set, axis_shape size, unsigned threads) {
    const size_t bytes = size.outer * size.in().size() * size.inner * sizeof(Real);
    const unsigned workers = useful_threads(threads, bytes);
    if (size.inner == 1)
        return std::make_unique<along_rows<Real>>(set, size, workers);
    if (size.kind == array_kind::complex && fits_tiles(size.length))
        return std::make_unique<along_columns<Real>>(set, size, workers);
    return std::make_unique<through_rows<Real>>(set, size, workers);
}

}  // namespace

template <class Real>
array_fft<Real>::array_fft(const instruction_set& set, array_kind kind, array_shape size, unsigned threads) {
    // Smaller planes stay in the cache anyway, and are better shared among threads whole.
    const size_t plane_bytes = size.rows * size.cols * sizeof(Real);
    if (kind == array_kind::to_real && size.channels == 1 && size.cols % 2 == 0 && size.rows > 1 &&
        fits_tiles(size.rows) && plane_bytes >= size_t{1} << 20) {
        across_ = std::make_unique<planes_to_real<Real>>(set, size, useful_threads(threads, plane_bytes));
        return;
    }
    across_ = make_axis_fft<Real>(set, {kind, size.all_rows(), size.cols, size.channels}, threads);
    if (size.rows == 1)
        return;
    const size_t columns = bins_of(kind, size.cols) * size.channels;
    down_ = make_axis_fft<Real>(set, {array_kind::complex, size.batch, size.rows, columns}, threads);
    if (kind == array_kind::to_real)
        halfway_ = aligned_buffer<Real>(2 * size.all_rows() * columns);
}

template <class Real>
array_fft<Real>::~array_fft() = default;

template <class Real>
void array_fft<Real>::run(const Real* in, Real* out, direction way, Real scale) {
    if (halfway_.data() != nullptr) {
        down_->run(in, halfway_.data(), way, scale);
        return across_->run(halfway_.data(), out, way, 1);
    }
    across_->run(in, out, way, scale);
    if (down_)
        down_->run(out, out, way, 1);
}

template class array_fft<float>;
template class array_fft<double>;

}  // namespace kfft::detail::cpu
