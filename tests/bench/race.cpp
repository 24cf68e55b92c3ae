#include "bench/race.hpp"

#include "bench/truth.hpp"

#include <chrono>
#include <random>
#include <stdexcept>

namespace kfft::bench {
namespace {

using std::size_t;

template <class Call>
double seconds_of(Call call) {
    const auto start = std::chrono::steady_clock::now();
    call();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double quantile(std::vector<double> values, double share) {
    std::sort(values.begin(), values.end());
    return values[static_cast<size_t>(share * static_cast<double>(values.size()))];
}

struct runner {
    standing result;
    std::unique_ptr<contender> library;
    size_t batch = 1;
    std::vector<double> times{};

    [[nodiscard]] double time_batch() const {
        const auto repeat = [&] {
            for (size_t i = 0; i < batch; ++i)
                library->run();
        };
        return seconds_of(repeat) / static_cast<double>(batch);
    }
};

std::vector<runner> enter(const workload& work, const std::vector<std::string>& rivals) {
    std::vector<runner> runners;
    for (const entry* candidate : entry::all()) {
        const std::string name = candidate->name;
        if (name != "kfft" && !rivals.empty() && std::find(rivals.begin(), rivals.end(), name) == rivals.end())
            continue;
        runner next{.result = {.name = name}, .library = nullptr};
        next.result.plan_seconds = seconds_of([&] { next.library = candidate->make(work); });
        if (next.library)
            runners.insert(name == "kfft" ? runners.begin() : runners.end(), std::move(next));
    }
    return runners;
}

}  // namespace

std::vector<standing> race(const workload& work, const std::vector<std::string>& rivals, size_t rounds) {
    std::vector<runner> runners = enter(work, rivals);

    std::mt19937_64 random(1);
    std::vector<double> input(work.input_size());
    for (double& value : input) {
        value = std::uniform_real_distribution(-1.0, 1.0)(random);
        value = work.in_double ? value : static_cast<float>(value);
    }

    const truth answer(work, input);
    for (runner& each : runners) {
        each.library->load(input);
        each.library->run();
        each.result.error = answer.error_of(each.library->result());
        if (!(each.result.error < (work.in_double ? 1e-10 : 1e-3)))
            throw std::runtime_error(each.result.name + " computed another answer: its relative error is " +
                                     std::to_string(each.result.error));
        constexpr double shortest_batch_seconds = 1e-3;
        while (each.time_batch() * static_cast<double>(each.batch) < shortest_batch_seconds)
            each.batch *= 2;
    }

    for (size_t round = 0; round < rounds; ++round) {
        for (runner& each : runners) {
            // An untimed batch brings back its caches, and the clock speed that its instructions allow.
            each.library->load(input);
            std::ignore = each.time_batch();
            each.times.push_back(each.time_batch());
        }
    }

    std::vector<standing> standings;
    for (runner& each : runners) {
        std::vector<double> ratios(rounds);
        std::transform(each.times.begin(), each.times.end(), runners.front().times.begin(), ratios.begin(),
                       std::divides<>{});
        each.result.seconds = quantile(each.times, 0.5);
        each.result.ratio = quantile(ratios, 0.5);
        each.result.spread = (quantile(each.times, 0.75) - quantile(each.times, 0.25)) / each.result.seconds;
        standings.push_back(each.result);
    }
    return standings;
}

}  // namespace kfft::bench
