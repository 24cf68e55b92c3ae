#include "bench/race.hpp"

#include "bench/cold_process.hpp"
#include "bench/timing.hpp"
#include "bench/truth.hpp"

#include <chrono>
#include <cstdio>
#include <random>
#include <stdexcept>

namespace kfft::bench {
namespace {

using std::size_t;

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

/// kfft comes first.
std::vector<const entry*> entered(const std::vector<std::string>& rivals) {
    std::vector<const entry*> entries;
    for (const entry* candidate : entry::all()) {
        const std::string name = candidate->name;
        if (name == "kfft" || rivals.empty() || std::find(rivals.begin(), rivals.end(), name) != rivals.end())
            entries.insert(name == "kfft" ? entries.begin() : entries.end(), candidate);
    }
    for (const std::string& name : rivals)
        if (name != "none" &&
            std::none_of(entries.begin(), entries.end(), [&](auto* each) { return each->name == name; }))
            std::fprintf(stderr, "kfft-compare: this build has no rival called %s\n", name.c_str());
    return entries;
}

std::vector<runner> enter(const workload& work, const std::vector<std::string>& rivals) {
    std::vector<runner> runners;
    for (const entry* candidate : entered(rivals)) {
        runner next{.result = {.name = candidate->name}, .library = nullptr};
        next.result.plan_seconds = seconds_of([&] { next.library = candidate->make(work); });
        if (next.library)
            runners.push_back(std::move(next));
    }
    return runners;
}

std::vector<double> noise_for(const workload& work) {
    std::mt19937_64 random(1);
    std::vector<double> input(work.input_size());
    for (double& value : input) {
        value = std::uniform_real_distribution(-1.0, 1.0)(random);
        value = work.in_double ? value : static_cast<float>(value);
    }
    return input;
}

void require_right_answer(const workload& work, const standing& result) {
    if (!(result.error < (work.in_double ? 1e-10 : 1e-3)))
        throw std::runtime_error(result.name + " computed another answer: its relative error is " +
                                 std::to_string(result.error));
}

std::vector<standing> standings_of(std::vector<runner>& runners) {
    std::vector<standing> standings;
    for (runner& each : runners) {
        std::vector<double> ratios(each.times.size());
        std::transform(each.times.begin(), each.times.end(), runners.front().times.begin(), ratios.begin(),
                       std::divides<>{});
        each.result.seconds = quantile(each.times, 0.5);
        each.result.ratio = quantile(ratios, 0.5);
        each.result.spread = (quantile(each.times, 0.75) - quantile(each.times, 0.25)) / each.result.seconds;
        standings.push_back(each.result);
    }
    return standings;
}

}  // namespace

std::vector<standing> race(const workload& work, const std::vector<std::string>& rivals, size_t rounds) {
    std::vector<runner> runners = enter(work, rivals);
    const std::vector<double> input = noise_for(work);
    const truth answer(work, input);
    for (runner& each : runners) {
        each.library->load(input);
        each.library->run();
        each.result.error = answer.error_of(each.library->result());
        require_right_answer(work, each.result);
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

    return standings_of(runners);
}

std::vector<standing> race_from_cold(const workload& work, const std::vector<std::string>& rivals, size_t rounds) {
    struct first_run {
        bool took_part = false;
        double plan_seconds = 0;
        double run_seconds = 0;
        double error = 0;
    };
    const std::vector<double> input = noise_for(work);
    const truth answer(work, input);
    const std::vector<const entry*> entries = entered(rivals);
    std::vector<runner> runners(entries.size());
    for (size_t turn = 0; turn < rounds * entries.size(); ++turn) {
        const entry& candidate = *entries[turn % entries.size()];
        const first_run first = in_cold_process([&] {
            std::unique_ptr<contender> library;
            const double plan_seconds = seconds_of([&] { library = candidate.make(work); });
            if (!library)
                return first_run{};
            library->load(input);
            return first_run{true, plan_seconds, seconds_of([&] { library->run(); }),
                             answer.error_of(library->result())};
        });
        runner& each = runners[turn % entries.size()];
        each.result = {.name = candidate.name, .plan_seconds = first.plan_seconds, .error = first.error};
        require_right_answer(work, each.result);
        if (first.took_part)
            each.times.push_back(first.plan_seconds + first.run_seconds);
    }
    std::erase_if(runners, [](const runner& each) { return each.times.empty(); });
    return standings_of(runners);
}

}  // namespace kfft::bench
