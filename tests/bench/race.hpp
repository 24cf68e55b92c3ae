#pragma once

#include "bench/contender.hpp"

namespace kfft::bench {

struct standing {
    std::string name;
    double plan_seconds = 0;
    /// The median of the rounds.
    double seconds = 0;
    /// The median, over the rounds, of this time divided by kfft's in the same round. Above 1, kfft is faster.
    double ratio = 1;
    /// The interquartile range of the times over their median.
    double spread = 0;
    /// Relative L2 error against long double.
    double error = 0;
};

/// Plans, checks and warms up kfft and the named rivals (all, if none is named), then times them in turn for that
/// many rounds. kfft comes first. Throws if any of them gives a wrong answer.
[[nodiscard]] std::vector<standing> race(const workload&, const std::vector<std::string>& rivals, std::size_t rounds);

/// The same for the time from nothing to the first result: each round of each library has a new process and empty
/// kernel caches. To be called before any driver is loaded.
[[nodiscard]] std::vector<standing> race_from_cold(const workload&, const std::vector<std::string>& rivals,
                                                   std::size_t rounds);

}  // namespace kfft::bench
