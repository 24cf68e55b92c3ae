#include "fft/cpu/parallel.hpp"

#include "fft/fork.hpp"

#include <cfenv>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace kfft::detail::cpu {

unsigned useful_threads([[maybe_unused]] unsigned asked, [[maybe_unused]] std::size_t bytes) {
#ifdef _OPENMP
    // An idle worker spins for milliseconds, so a thread is woken only for a good share of work.
    constexpr std::size_t bytes_per_thread = std::size_t{512} << 10;
    constexpr std::size_t most_threads = 256;
    const std::size_t wanted = asked != 0 ? asked : static_cast<unsigned>(omp_get_num_procs());
    return static_cast<unsigned>(std::clamp<std::size_t>(std::min(wanted, bytes / bytes_per_thread), 1, most_threads));
#else
    return 1;
#endif
}

void run_workers(unsigned workers, void (*task)(void*, unsigned) noexcept, void* context) {
#ifdef _OPENMP
    // Each thread has its own pool of workers, which it shares with the host's use of OpenMP. A pool from before a
    // fork has lost its workers, and would be waited for for ever.
    if (!thread_came_through_fork()) {
        std::fenv_t callers_mode;
        std::fegetenv(&callers_mode);
        // New workers inherit this mode and keep it, so it must not be one that flushes denormals.
        std::fesetenv(FE_DFL_ENV);
#pragma omp parallel for num_threads(workers) schedule(static, 1)
        for (unsigned worker = 0; worker < workers; ++worker) {
            std::fenv_t own_mode;
            std::fegetenv(&own_mode);
            std::fesetenv(&callers_mode);
            task(context, worker);
            std::fesetenv(&own_mode);
        }
        std::fesetenv(&callers_mode);
        return;
    }
#endif
    for (unsigned worker = 0; worker < workers; ++worker)
        task(context, worker);
}

}  // namespace kfft::detail::cpu
