#include "fft/cpu/parallel.hpp"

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
#pragma omp parallel for num_threads(workers) schedule(static, 1)
#endif
    for (unsigned worker = 0; worker < workers; ++worker)
        task(context, worker);
}

}  // namespace kfft::detail::cpu
