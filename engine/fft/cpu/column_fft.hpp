#pragma once

#include "fft/cpu/bundle_fft.hpp"
#include "fft/cpu/line_fft.hpp"
#include "fft/cpu/tile_buffer.hpp"

#include <kfft/detail/transform.hpp>

namespace kfft::detail::cpu {

/// Transforms the columns of an interleaved matrix, a cached tile at a time and one column to a lane. The results do
/// not depend on the number of workers. One thread at a time.
template <class Real>
class column_fft {
public:
    column_fft(const instruction_set&, shape, std::size_t workers);

    /// `out` may be `in`.
    void run(const Real* in, Real* out, direction);
    /// Each Real of `power` becomes keep × itself + (1 - keep) × the forward transform's power.
    void run_to_power(const Real* in, Real* power, Real keep);

private:
    struct workspace {
        tile_buffer<Real> tile;
        /// Only for a height with a large prime factor, whose columns go one by one.
        std::unique_ptr<line_fft<Real>> line;
        aligned_buffer<Real> column;
    };

    template <class Finish>
    void for_each_tile(const Real* in, Finish finish);
    void transform_in_place(const simd::tile<Real>&, workspace&) const;
    void transform_lanes_singly(Real* bundle, std::size_t columns, workspace&) const;

    const simd::kernel_set<Real>& kernels_;
    shape shape_;
    std::shared_ptr<const bundle_fft<Real>> bundle_;
    std::vector<workspace> workspaces_;
    /// The row of a transformed tile that holds output k, and output -k.
    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> inverse_order_;
};

}  // namespace kfft::detail::cpu
