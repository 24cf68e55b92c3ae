// Times the live convolver against zita-convolver, on a minute of 48 kHz stereo in blocks of 256.
// Usage: kfft-convolver-work TAPS ROUNDS
// Each round prints the CPU time of both, with 0 for a rival that is missing, and then the seconds of our slowest
// block.
#include "bench/timing.hpp"

#include <kfft/audio_filter.hpp>

#ifdef KFFT_HAVE_ZITA
#include <zita-convolver.h>
#endif

#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>
#include <stdexcept>
#include <thread>

namespace {

using namespace kfft;

constexpr audio_format stereo{48000, 2};
constexpr std::size_t block = 256;
constexpr std::size_t blocks = 60 * 48000 / block;

using pair_of_planes = std::array<std::vector<float>, 2>;

pair_of_planes noise(std::size_t length, float size) {
    std::mt19937 random(length);
    pair_of_planes planes;
    for (std::vector<float>& plane : planes)
        std::generate_n(std::back_inserter(plane), length,
                        [&] { return std::uniform_real_distribution<float>(-size, size)(random); });
    return planes;
}

struct outcome {
    /// Of all threads.
    double cpu_seconds = 0;
    float last_sample = 0;
};

template <class Work>
double cpu_seconds_of(Work work) {
    const std::clock_t start = std::clock();
    work();
    return double(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Lowers each of `fastest` to that block's time. The least over the rounds leaves out the system's interruptions.
outcome run_ours(const pair_of_planes& sound, const pair_of_planes& response, std::vector<double>& fastest) {
    const void* const taps[] = {response[0].data(), response[1].data()};
    const void* const planes[] = {sound[0].data(), sound[1].data()};
    audio_convolver convolver({}, stereo);
    convolver.set_response(recording(stereo, {taps, 0, response[0].size()}));
    std::vector<float> out(2 * block);
    const double seconds = cpu_seconds_of([&] {
        for (std::size_t index = 0; index < blocks; ++index)
            fastest[index] = std::min(fastest[index], bench::seconds_of([&] {
                                          convolver.process({planes, index * block, block}, out);
                                      }));
    });
    return {seconds, out.back()};
}

#ifdef KFFT_HAVE_ZITA
outcome run_zita(const pair_of_planes& sound, pair_of_planes response) {
    const auto taps = std::uint32_t(response[0].size());
    Convproc zita;
    zita.set_options(Convproc::OPT_FFTW_MEASURE | Convproc::OPT_VECTOR_MODE);
    if (zita.configure(2, 2, taps, block, block, Convproc::MAXPART, 0) != 0)
        throw std::runtime_error("zita-convolver refuses these sizes");
    for (std::uint32_t channel = 0; channel < 2; ++channel)
        zita.impdata_create(channel, channel, 1, response[channel].data(), 0, std::int32_t(taps));
    zita.start_process(0, SCHED_OTHER);
    // Its threads do not tell when they are ready.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const double seconds = cpu_seconds_of([&] {
        for (std::size_t index = 0; index < blocks; ++index) {
            for (std::uint32_t channel = 0; channel < 2; ++channel)
                std::copy_n(&sound[channel][index * block], block, zita.inpdata(channel));
            zita.process(true);
        }
    });
    return {seconds, zita.outdata(1)[block - 1]};
}
#else
outcome run_zita(const pair_of_planes&, const pair_of_planes&) {
    return {};
}
#endif

}  // namespace

int main(int count, char** words) try {
    if (count != 3)
        throw std::invalid_argument("the call is kfft-convolver-work TAPS ROUNDS");
    const std::size_t taps = std::stoul(words[1]);
    const pair_of_planes sound = noise(blocks * block, 1);
    const pair_of_planes response = noise(taps, 1 / std::sqrt(float(taps)));
    std::vector<double> fastest(blocks, INFINITY);
    for (int round = std::stoi(words[2]); round > 0; --round) {
        const outcome ours = run_ours(sound, response, fastest);
        const outcome theirs = run_zita(sound, response);
        if (theirs.cpu_seconds != 0 && !(std::abs(ours.last_sample - theirs.last_sample) < 1e-4))
            throw std::runtime_error("the two do not agree");
        std::printf("%g %g %g\n", ours.cpu_seconds, theirs.cpu_seconds, std::ranges::max(fastest));
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
