// Races the real inverse against the forward transform, on one thread.
//   kfft-inverse-work ROWS COLUMNS 32|64 BACKEND ROUNDS
// It prints the inverse's seconds, and those over the forward transform's. Both are medians of rounds in which the two
// take turns.
#include "bench/timing.hpp"

#include <kfft/kfft.hpp>

#include <complex>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

using namespace kfft;

template <class Real>
void race(std::size_t rows, std::size_t columns, backend_kind kind, std::size_t rounds) {
    using complex = std::complex<Real>;
    using chosen = backend::dynamic<complex>;
    auto plan = engine<complex, chosen>(chosen(kind, {.threads = 1})).make_real_plan_2d(rows, columns);
    std::vector<Real, aligned_allocator<Real>> samples(rows * columns);
    std::vector<Real, aligned_allocator<Real>> restored(samples.size());
    std::vector<complex, aligned_allocator<complex>> bins(plan.bin_count());
    std::ranges::generate(samples, [random = std::mt19937(1)]() mutable { return Real(random() % 256); });

    // The first call of a turn brings its memory back into the caches.
    const auto time_turn = [calls = 4 + (std::size_t{1} << 22) / samples.size()](auto transform) {
        std::vector<double> times(calls);
        std::ranges::generate(times, [&] { return bench::seconds_of(transform); });
        return bench::quantile({times.begin() + 1, times.end()}, 0.5);
    };
    std::vector<double> times;
    std::vector<double> ratios;
    while (times.size() < rounds) {
        const double forward = time_turn([&] { plan.forward(samples, bins); });
        times.push_back(time_turn([&] { plan.inverse(bins, restored); }));
        ratios.push_back(times.back() / forward);
    }
    std::cout << bench::quantile(times, 0.5) << ' ' << bench::quantile(ratios, 0.5) << '\n';
}

}  // namespace

int main(int count, char** values) {
    try {
        const std::vector<std::string> words(values + 1, values + count);
        if (words.size() != 5)
            throw error("usage: kfft-inverse-work ROWS COLUMNS 32|64 BACKEND ROUNDS");
        (words[2] == "32" ? race<float> : race<double>)(std::stoul(words[0]), std::stoul(words[1]),
                                                        option_set{{"backend", words[3]}}[opt::backend],
                                                        std::stoul(words[4]));
    } catch (const std::exception& reason) {
        std::cerr << reason.what() << '\n';
        return 1;
    }
}
