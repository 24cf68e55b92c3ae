#include "fft/cpu/fused_windows.hpp"

#include "fft/cpu/aligned_buffer.hpp"
#include "fft/cpu/real_fft.hpp"

#include <algorithm>
#include <bit>

namespace kfft::detail::cpu {
namespace {

using std::size_t;

/// The shape is fused into the first pass of the FFT, and power into the last.
class fused_windows final : public window_transform {
public:
    fused_windows(const instruction_set& set, const window_setup& setup, unsigned threads)
        : line_(make_real_fft<float>(set, setup.input.fft_size, threads)), floats_(set.floats), input_(setup.input),
          edge_gain_(setup.edge_gain), summed_(setup.summed), bin_count_(setup.bin_count()),
          row_size_(divide_up(input_.fft_size, simd::widest_floats) * simd::widest_floats),
          at_once_(std::bit_floor(std::min<size_t>(16, divide_up(cached_bins, bin_count_)))),
          weights_(setup.weights.size() / input_.window_size * input_.fft_size),
          conditioned_(input_.changes_nothing() ? 0 : at_once_ * row_size_),
          other_power_(summed_ > 1 ? bin_count_ : 0) {
        std::ranges::copy(setup.padded_weights(), weights_.data());
        std::fill_n(conditioned_.data(), input_.changes_nothing() ? 0 : at_once_ * row_size_, 0.0F);
    }

    /// Each step runs over several windows, so that it waits for no fresh stores and the logarithm wastes no lanes.
    void run(std::span<const window_place> windows, spectrum_form form, float* spectra, size_t stride,
             read_ahead* ahead) override {
        const auto as = form == spectrum_form::complex ? simd::bin_form::complex : simd::bin_form::power;
        const bool is_conditioned = !input_.changes_nothing();
        size_t added = 0;
        while (!windows.empty()) {
            const auto some = windows.first(std::min(at_once_, windows.size()));
            windows = windows.subspan(some.size());
            for (size_t i = 0; is_conditioned && i < some.size(); ++i)
                input_.write(some[i], &conditioned_[i * row_size_]);
            float* const first = spectra;
            for (size_t i = 0; i < some.size(); ++i) {
                line_->forward(is_conditioned ? &conditioned_[i * row_size_] : some[i].samples,
                               &weights_[some[i].shape * input_.fft_size], edge_gain_, as,
                               added == 0 ? spectra : other_power_.data());
                if (added != 0)
                    floats_.add_to(spectra, other_power_.data(), bin_count_);
                if (++added != summed_)
                    continue;
                added = 0;
                spectra += stride;
                if (ahead != nullptr)
                    ahead->fetch_hop();
            }
            if (form == spectrum_form::decibels)
                floats_.decibels(first, static_cast<size_t>(spectra - first), first);
        }
    }

    [[nodiscard]] size_t best_count() const override { return at_once_; }

private:
    static constexpr size_t cached_bins = 2048;

    std::unique_ptr<real_fft<float>> line_;
    const simd::float_kernels& floats_;
    window_conditioning input_;
    float edge_gain_;
    size_t summed_;
    size_t bin_count_;
    size_t row_size_;
    /// A power of two, as are the counts of rows that are summed into bands together.
    size_t at_once_;
    aligned_buffer<float> weights_;
    aligned_buffer<float> conditioned_;
    aligned_buffer<float> other_power_;
};

}  // namespace

std::unique_ptr<window_transform> make_fused_windows(const instruction_set& set, const window_setup& setup,
                                                     unsigned threads) {
    return std::make_unique<fused_windows>(set, setup, threads);
}

}  // namespace kfft::detail::cpu
