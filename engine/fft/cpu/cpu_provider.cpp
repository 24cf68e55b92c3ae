#include "fft/cpu/cpu_provider.hpp"

#include "fft/cpu/transforms.hpp"

#include <kfft/error.hpp>

namespace kfft::detail {
namespace {

class cpu_provider final : public provider {
public:
    cpu_provider(const cpu::instruction_set& set, unsigned threads) : set_(set), threads_(threads) {}

    [[nodiscard]] std::string description() const override { return std::string(name_of(set_.kind)); }

    [[nodiscard]] std::unique_ptr<complex_transform<float>> make_complex_float(shape size) const override {
        return make<complex_transform<float>, cpu::complex_line<float>, cpu::complex_plane<float>>(size);
    }
    [[nodiscard]] std::unique_ptr<complex_transform<double>> make_complex_double(shape size) const override {
        return make<complex_transform<double>, cpu::complex_line<double>, cpu::complex_plane<double>>(size);
    }
    [[nodiscard]] std::unique_ptr<real_transform<float>> make_real_float(shape size) const override {
        return make<real_transform<float>, cpu::real_line_transform<float>, cpu::real_plane<float>>(size);
    }
    [[nodiscard]] std::unique_ptr<real_transform<double>> make_real_double(shape size) const override {
        return make<real_transform<double>, cpu::real_line_transform<double>, cpu::real_plane<double>>(size);
    }
    [[nodiscard]] std::unique_ptr<window_transform> make_window_transform(const window_setup& setup) const override {
        return std::make_unique<cpu::fused_window_transform>(set_, setup, threads_);
    }

private:
    template <class Transform, class Line, class Plane>
    [[nodiscard]] std::unique_ptr<Transform> make(shape size) const {
        if (size.all_rows() == 1)
            return std::make_unique<Line>(set_, size.cols, threads_);
        return std::make_unique<Plane>(set_, size, threads_);
    }

    const cpu::instruction_set& set_;
    unsigned threads_;
};

}  // namespace

std::shared_ptr<const provider> open_cpu_provider(backend_kind kind, const engine_options& options) {
    return std::make_shared<cpu_provider>(cpu::find_instruction_set(kind), options.threads);
}

}  // namespace kfft::detail
