#include "fft/cpu/real_fft.hpp"

#include "fft/cpu/direct_real_fft.hpp"
#include "fft/cpu/matrix_real_fft.hpp"
#include "fft/cpu/odd_rows_fft.hpp"
#include "fft/cpu/rader_fft.hpp"
#include "fft/cpu/real_as_complex.hpp"

namespace kfft::detail::cpu {
namespace {

class short_real_fft final : public real_fft<float> {
public:
    explicit short_real_fft(simd::short_real_kernel kernel) : kernel_(kernel) {}

    void forward(const float* samples, const float* weights, float edge_gain, simd::bin_form form,
                 float* bins) override {
        kernel_.run(samples, weights, edge_gain, form, bins);
    }

private:
    simd::short_real_kernel kernel_;
};

}  // namespace

template <class Real>
std::unique_ptr<real_fft<Real>> make_real_fft(const instruction_set& set, std::size_t n, unsigned threads) {
    if constexpr (std::is_same_v<Real, float>)
        if (const auto* kernel = find_short_kernel(set, &simd::line_kernels::short_real, n))
            return std::make_unique<short_real_fft>(*kernel);

    const auto [method, build, radix] = choose_real_method<Real>(set, n);
    if constexpr (std::is_same_v<Real, float>)
        if (method == real_method::matrix)
            return std::make_unique<matrix_real_fft>(*build, radix, n / radix / build->f32.lanes);
    if (method == real_method::direct)
        return std::make_unique<direct_real_fft<Real>>(kernels_of<Real>(build), radix, n / radix);
    if (method == real_method::odd_rows)
        return std::make_unique<odd_rows_fft<Real>>(*build, radix, n / radix);
    if (method == real_method::rader)
        return std::make_unique<rader_fft<Real>>(set, n, threads);
    if (n % 2 == 0)
        return std::make_unique<paired_real_fft<Real>>(set, n, threads);
    return std::make_unique<unpaired_real_fft<Real>>(set, n, threads);
}

template std::unique_ptr<real_fft<float>> make_real_fft(const instruction_set&, std::size_t, unsigned);
template std::unique_ptr<real_fft<double>> make_real_fft(const instruction_set&, std::size_t, unsigned);

}  // namespace kfft::detail::cpu
