#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

namespace kfft::detail::cpu {

/// How many of the threads asked for (0 is all cores) a job over that many bytes can keep busy. 1 without OpenMP.
[[nodiscard]] unsigned useful_threads(unsigned asked, std::size_t bytes);

/// Runs task(context, worker) for each worker, each on its own thread if OpenMP grants one, and all in the caller's
/// floating-point mode.
void run_workers(unsigned workers, void (*task)(void*, unsigned) noexcept, void* context);

/// Calls body(item, worker) for each item below `count`, and idle(worker) once a worker finds none left. Worker 0 is
/// the calling thread. Neither may throw.
template <class Body, class Idle>
void parallel_for(std::size_t count, std::size_t workers, Body body, Idle idle) {
    // Cores seldom run at one speed, so each takes ever shorter stretches until none is left.
    std::atomic<std::size_t> next = 0;
    auto stretch = [&](unsigned worker) {
        for (std::size_t first = next.load(); first < count;) {
            const std::size_t end = first + std::max<std::size_t>(1, (count - first) / (2 * workers - 1));
            if (!next.compare_exchange_weak(first, end))
                continue;
            for (; first < end; ++first)
                body(first, worker);
        }
        idle(worker);
    };
    if (workers == 1)
        return stretch(0);
    const auto task = [](void* context, unsigned worker) noexcept {
        (*static_cast<decltype(stretch)*>(context))(worker);
    };
    run_workers(static_cast<unsigned>(workers), task, &stretch);
}

template <class Body>
void parallel_for(std::size_t count, std::size_t workers, Body body) {
    parallel_for(count, workers, body, [](unsigned /*worker*/) {});
}

}  // namespace kfft::detail::cpu
