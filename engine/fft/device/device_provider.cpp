#include "fft/device/device_provider.hpp"

#include "fft/device/device_windows.hpp"
#include "fft/device/drivers.hpp"
#include "fft/device/host_guard.hpp"
#include "fft/device/known_answer.hpp"

#include <kfft/error.hpp>

namespace kfft::detail {
namespace {

using namespace gpu;

template <class Real>
constexpr precision precision_of = std::is_same_v<Real, float> ? precision::f32 : precision::f64;

template <class Real>
struct device_complex final : complex_transform<Real> {
    device_complex(const std::shared_ptr<plan_context>& context, shape size)
        : plan(context, precision_of<Real>, size, transform_kind::complex) {}

    void run(std::complex<Real>* data, direction way) override {
        if (way == direction::forward)
            plan.forward(data, data);
        else
            plan.inverse(data, data);
    }

    transform_plan plan;
};

template <class Real>
struct device_real final : real_transform<Real> {
    device_real(const std::shared_ptr<plan_context>& context, shape size)
        : plan(context, precision_of<Real>, size, transform_kind::real) {}

    void forward(const Real* samples, std::complex<Real>* bins) override { plan.forward(samples, bins); }
    void inverse(const std::complex<Real>* bins, Real* samples) override { plan.inverse(bins, samples); }

    transform_plan plan;
};

class device_provider final : public provider {
public:
    explicit device_provider(std::shared_ptr<plan_context> context) : context_(std::move(context)) {}

    [[nodiscard]] std::string description() const override { return context_->owner->description(); }

    [[nodiscard]] std::unique_ptr<complex_transform<float>> make_complex_float(shape size) const override {
        return make_checked<device_complex<float>>(size);
    }
    [[nodiscard]] std::unique_ptr<complex_transform<double>> make_complex_double(shape size) const override {
        return make_checked<device_complex<double>>(size);
    }
    [[nodiscard]] std::unique_ptr<real_transform<float>> make_real_float(shape size) const override {
        return make_checked<device_real<float>>(size);
    }
    [[nodiscard]] std::unique_ptr<real_transform<double>> make_real_double(shape size) const override {
        return make_checked<device_real<double>>(size);
    }

    [[nodiscard]] std::unique_ptr<window_transform> make_window_transform(const window_setup& setup) const override {
        const host_guard guard;
        return make_device_windows(context_, setup);
    }

    [[nodiscard]] std::size_t bytes_at_once() const override {
        // A long line with a large prime factor is padded to over four times its size.
        return std::min<std::size_t>(context_->owner->limits().buffer_bytes / 5, 256 << 20);
    }

private:
    template <class Transform>
    [[nodiscard]] std::unique_ptr<Transform> make_checked(shape size) const {
        const host_guard guard;
        auto made = std::make_unique<Transform>(context_, size);
        check_known_answer(made->plan);
        return made;
    }

    std::shared_ptr<plan_context> context_;
};

}  // namespace

std::shared_ptr<const provider> make_device_provider(std::shared_ptr<device> opened, tuning tuned) {
    return std::make_shared<device_provider>(std::make_shared<plan_context>(std::move(opened), tuned));
}

std::shared_ptr<const provider> open_device_provider(backend_kind kind, const engine_options& options) {
    const auto opened = open_device(kind, options.device);
    return make_device_provider(opened, tuning::suited_to(opened->limits()));
}

}  // namespace kfft::detail
