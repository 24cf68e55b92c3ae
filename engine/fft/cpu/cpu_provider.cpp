#include "fft/cpu/cpu_provider.hpp"

#include "fft/cpu/fused_windows.hpp"
#include "fft/cpu/transforms.hpp"

#include <kfft/error.hpp>

namespace kfft::detail {
namespace {

class cpu_provider final : public provider {
public:
    cpu_provider(const cpu::instruction_set& set, unsigned threads) : set_(set), threads_(threads) {}

    [[nodiscard]] std::string description() const override { return std::string(name_of(set_.kind)); }

    [[nodiscard]] std::unique_ptr<complex_transform<float>> make_complex_float(shape size) const override {
        return std::make_unique<cpu::complex_arrays<float>>(set_, size, threads_);
    }
    [[nodiscard]] std::unique_ptr<complex_transform<double>> make_complex_double(shape size) const override {
        return std::make_unique<cpu::complex_arrays<double>>(set_, size, threads_);
    }
    [[nodiscard]] std::unique_ptr<real_transform<float>> make_real_float(shape size) const override {
        return std::make_unique<cpu::real_arrays<float>>(set_, size, threads_);
    }
    [[nodiscard]] std::unique_ptr<real_transform<double>> make_real_double(shape size) const override {
        return std::make_unique<cpu::real_arrays<double>>(set_, size, threads_);
    }
    [[nodiscard]] std::unique_ptr<window_transform> make_window_transform(const window_setup& setup) const override {
        return cpu::make_fused_windows(set_, setup, threads_);
    }

private:
    const cpu::instruction_set& set_;
    unsigned threads_;
};

}  // namespace

std::shared_ptr<const provider> open_cpu_provider(backend_kind kind, const engine_options& options) {
    return std::make_shared<cpu_provider>(cpu::find_instruction_set(kind), options.threads);
}

}  // namespace kfft::detail
