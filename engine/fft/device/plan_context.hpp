#pragma once

#include "fft/device/line_tables.hpp"

namespace kfft::detail::gpu {

/// What the plans of one provider or video backend share. Safe between threads.
struct plan_context {
    plan_context(std::shared_ptr<device> opened, tuning wanted) : owner(std::move(opened)), tuned(wanted) {}

    std::shared_ptr<device> owner;
    tuning tuned;
    line_tables tables{*owner};
};

}  // namespace kfft::detail::gpu
