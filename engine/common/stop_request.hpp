#pragma once

#include "fft/cpu/parallel.hpp"

#include <atomic>
#include <exception>
#include <functional>

namespace kfft::detail {

/// The user's wish to stop, as every thread sees it.
struct stop_request {
    /// Only the calling thread may ask the user.
    [[nodiscard]] bool is_made(bool asks_user) {
        if (asks_user && is_unwanted && is_unwanted())
            is_stopped = true;
        return is_stopped;
    }

    /// As cpu::parallel_for, until the work is stopped. The first exception stops it, and is thrown again here.
    template <class Body>
    void share_out(std::size_t count, std::size_t workers, Body body) {
        std::atomic_flag has_failed;
        std::exception_ptr failure;
        cpu::parallel_for(count, workers, [&](std::size_t item, unsigned worker) {
            try {
                if (!is_stopped)
                    body(item, worker);
            } catch (...) {
                if (!has_failed.test_and_set())
                    failure = std::current_exception();
                is_stopped = true;
            }
        });
        if (failure)
            std::rethrow_exception(failure);
    }

    std::function<bool()> is_unwanted;
    std::atomic<bool> is_stopped = false;
};

}  // namespace kfft::detail
