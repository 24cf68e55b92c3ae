#pragma once

#include "video/cpu/cpu_backend.hpp"

#include <kfft/error.hpp>

#include <deque>
#include <functional>

namespace kfft::detail::video {

/// Computes on the CPU, but as late as the interface allows, and is lost at its n-th call.
class late_device final : public backend {
public:
    explicit late_device(int calls = 1000000) : calls_left_(calls) {}

    [[nodiscard]] std::string description() const override { return "late"; }
    [[nodiscard]] bool is_device() const override { return true; }
    [[nodiscard]] std::unique_ptr<memory_block> allocate(memory_kind, std::size_t) const override { return nullptr; }
    [[nodiscard]] std::unique_ptr<spectrum> make_spectrum(const spectrum_setup& setup) const override {
        count_call();
        return std::make_unique<late_spectrum>(*this, setup);
    }

private:
    class late_spectrum final : public spectrum {
    public:
        late_spectrum(const late_device& owner, const spectrum_setup& setup)
            : owner_(owner), cpu_(open_cpu_backend(backend_kind::automatic, 1)->make_spectrum(setup)) {}

        void forward(const source_frame& frame, float keep) override {
            defer([this, frame, keep] { cpu_->forward(frame, keep); });
        }
        std::vector<float> smoothed_power() override { return cpu_->smoothed_power(); }
        void restore_power(const float* power) override {
            defer([this, power] { cpu_->restore_power(power); });
        }
        void prepare_numbers(unit wanted) override { cpu_->prepare_numbers(wanted); }
        void present_numbers(rows target) override {
            defer([this, target] { cpu_->present_numbers(target); });
        }
        void prepare_colours(const colouring& how) override { cpu_->prepare_colours(how); }
        void present_colours(rows target) override {
            defer([this, target] { cpu_->present_colours(target); });
        }
        fence submit() override {
            defer(nullptr);
            return cpu_->submit();
        }
        void wait(fence) override {
            owner_.count_call();
            for (; work_.front(); work_.pop_front())
                work_.front()();
            work_.pop_front();
        }

    private:
        void defer(std::function<void()> step) {
            owner_.count_call();
            work_.push_back(std::move(step));
        }

        const late_device& owner_;
        std::unique_ptr<spectrum> cpu_;
        /// An empty step is a fence.
        std::deque<std::function<void()>> work_;
    };

    void count_call() const {
        if (calls_left_-- <= 0)
            throw backend_error("the device was lost");
    }

    mutable int calls_left_;
};

}  // namespace kfft::detail::video
