// Times the resampler alone against libsoxr's HQ. Usage: kfft-resampler-work FLOAT_FILE RATE NEW_RATE STYLE ROUNDS
// It prints both times for each round, with 0 for a libsoxr that is missing. Both stream into memory that they reuse.
#include "audio/samples/sample_intake.hpp"
#include "bench/timing.hpp"

#ifdef KFFT_HAVE_SOXR
#include <soxr.h>
#endif

#include <cstdio>
#include <filesystem>
#include <fstream>

namespace {

using namespace kfft;

void run_ours(const std::vector<float>& samples, const option_set& options, unsigned rate) {
    detail::sample_intake intake(detail::input_part::of(options, {rate}, false), {},
                                 {[](const audio_block& block) { return block.length; }, [] {}});
    const void* plane = samples.data();
    for (std::size_t done = 0; done < samples.size();) {
        if ((done += intake.push({{&plane, 1}, done, samples.size() - done})) == samples.size())
            intake.finish();
        while (intake.feed()) {
        }
    }
}

#ifdef KFFT_HAVE_SOXR
double time_soxr(const std::vector<float>& samples, unsigned rate, unsigned new_rate) {
    // It is at its quickest with blocks of about this size.
    constexpr std::size_t block = 8192;
    std::vector<float> out(2 * block * new_rate / rate + block);
    return bench::seconds_of([&] {
        const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
        soxr_t state = soxr_create(rate, new_rate, 1, nullptr, nullptr, &quality, nullptr);
        std::size_t made = 0;
        for (std::size_t done = 0; done < samples.size(); done += block)
            soxr_process(state, &samples[done], std::min(block, samples.size() - done), nullptr, out.data(), out.size(),
                         &made);
        soxr_process(state, nullptr, 0, nullptr, out.data(), out.size(), &made);
        soxr_delete(state);
    });
}
#else
double time_soxr(const std::vector<float>&, unsigned, unsigned) {
    return 0;
}
#endif

}  // namespace

int main(int count, char** words) try {
    if (count != 6)
        throw std::invalid_argument("the call is kfft-resampler-work FLOAT_FILE RATE NEW_RATE STYLE ROUNDS");
    std::vector<float> samples(std::filesystem::file_size(words[1]) / sizeof(float));
    std::ifstream(words[1], std::ios::binary)
        .read(reinterpret_cast<char*>(samples.data()), std::streamsize(samples.size() * sizeof(float)));
    const unsigned rate = std::stoul(words[2]);
    const unsigned new_rate = std::stoul(words[3]);
    const option_set options{{"input-rate", new_rate}, {"resampler", words[4]}};
    for (int round = std::stoi(words[5]); round > 0; --round) {
        const double ours = bench::seconds_of([&] { run_ours(samples, options, rate); });
        std::printf("%g %g\n", ours, time_soxr(samples, rate, new_rate));
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
