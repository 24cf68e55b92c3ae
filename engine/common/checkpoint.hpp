#pragma once

#include <cstddef>
#include <functional>
#include <utility>

namespace kfft::detail {

/// Calls `check` after every few hundredths of a second of work. One buffer or one padded end can take hours at the
/// largest settings, and `check` may throw to abandon it. Reset the analysis after that.
class checkpoint {
public:
    checkpoint() = default;
    explicit checkpoint(std::function<void()> check) : check_(std::move(check)) {}

    /// Counts samples that were read or transformed.
    void pass(std::size_t samples) {
        samples_ += samples;
        if (samples_ >= samples_between_checks && check_) {
            samples_ = 0;
            check_();
        }
    }

private:
    static constexpr std::size_t samples_between_checks = 1 << 22;

    std::function<void()> check_;
    std::size_t samples_ = 0;
};

}  // namespace kfft::detail
