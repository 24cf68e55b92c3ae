#include "fft/cpu/line_fft.hpp"

#include "fft/cpu/bluestein_fft.hpp"
#include "fft/cpu/direct_fft.hpp"
#include "fft/cpu/six_step_fft.hpp"

namespace kfft::detail::cpu {

template <class Real>
std::unique_ptr<line_fft<Real>> make_line_fft(const instruction_set& set, std::size_t n, bool interleaved,
                                              unsigned threads) {
    if (!is_smooth(n))
        return std::make_unique<bluestein_fft<Real>>(set, n, n, threads);
    const line_split<Real> split = choose_split<Real>(set, n, interleaved);
    if (split.tiled)
        return std::make_unique<six_step_fft<Real>>(*split.kernels, split.first, n / split.first, threads);
    return std::make_unique<direct_fft<Real>>(*split.kernels, split.first, n / split.first);
}

template std::unique_ptr<line_fft<float>> make_line_fft(const instruction_set&, std::size_t, bool, unsigned);
template std::unique_ptr<line_fft<double>> make_line_fft(const instruction_set&, std::size_t, bool, unsigned);

}  // namespace kfft::detail::cpu
