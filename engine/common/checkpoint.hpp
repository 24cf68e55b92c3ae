#pragma once

#include <cstddef>
#include <functional>
#include <utility>

namespace kfft::detail {

/// Asks after every few hundredths of a second of work whether to go on. One buffer or one padded end can take hours at
/// the largest settings.
class checkpoint {
public:
    /// In samples that are read or transformed.
    static constexpr std::size_t work_between_checks = 1 << 22;

    void stop_when(std::function<bool()> is_unwanted) { is_unwanted_ = std::move(is_unwanted); }

    void pass(std::size_t samples) {
        work_ += samples;
        if (work_ >= work_between_checks && is_unwanted_) {
            work_ = 0;
            stopped_ = stopped_ || is_unwanted_();
        }
    }

    /// Once it is true, it stays so until reset().
    [[nodiscard]] bool stopped() const { return stopped_; }
    void reset() { stopped_ = false; }

private:
    std::function<bool()> is_unwanted_;
    std::size_t work_ = 0;
    bool stopped_ = false;
};

}  // namespace kfft::detail
