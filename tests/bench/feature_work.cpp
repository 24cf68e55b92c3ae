// Times a preset's features in the library, and the bare real FFTs of as many frames, on one thread.
//   kfft-feature-work FILE RATE clip|stream NAME=VALUE...
// The file holds mono float32 samples. Each line of input starts a round, which prints the two times in seconds.
#include "bench/timing.hpp"

#include <kfft/kfft.hpp>

#include <complex>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

namespace {

using namespace kfft;

template <class Value>
using aligned = std::vector<Value, aligned_allocator<Value>>;

/// With its set-up and fresh memory for the result, as a rival's call has them.
void analyse_clip(const option_set& options, const audio_format& format, const audio_block& clip) {
    audio_clip_analyser analyser(options, format);
    const std::size_t size = analyser.layout().frame_count(clip.length) * analyser.layout().frame_size();
    const auto values = std::make_unique_for_overwrite<float[]>(size);
    analyser.analyse(clip, {values.get(), size});
}

void analyse_stream(const option_set& options, const audio_format& format, const audio_block& clip) {
    audio_packer packer(options, format);
    aligned<float> packet(packer.packet_size());
    const auto collect = [&] {
        while (packer.next(packet)) {
        }
    };
    for (std::size_t done = 0; done < clip.length; collect())
        done += packer.push({clip.planes, done, clip.length - done});
    packer.finish();
    collect();
}

void run_rounds(const std::vector<std::string>& words) {
    aligned<float> samples(std::filesystem::file_size(words[0]) / sizeof(float));
    std::ifstream(words[0], std::ios::binary)
        .read(reinterpret_cast<char*>(samples.data()), static_cast<std::streamsize>(samples.size() * sizeof(float)));
    const audio_format format{static_cast<unsigned>(std::stoul(words[1]))};
    const auto analyse = words[2] == "clip" ? analyse_clip : analyse_stream;
    option_set options;
    for (const std::string& word : std::span(words).subspan(3))
        options.set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));

    const auto size = static_cast<std::size_t>(options.number("fft-size"));
    const std::uint64_t frames = audio_layout(options, format).frame_count(samples.size());
    if (samples.size() < size)
        throw error("the file is shorter than a transform");
    using chosen = backend::dynamic<std::complex<float>>;
    const auto kind = static_cast<backend_kind>(static_cast<int>(options.number("backend")));
    auto plan = engine<std::complex<float>, chosen>(chosen(kind, {.threads = 1})).make_real_plan_2d(1, size);
    aligned<std::complex<float>> bins(plan.bin_count());

    const void* const planes[] = {samples.data()};
    for (std::string line; std::getline(std::cin, line);) {
        const double whole = bench::seconds_of([&] { analyse(options, format, {planes, 0, samples.size()}); });
        const double bare = bench::seconds_of([&] {
            for (std::uint64_t frame = 0; frame < frames; ++frame)
                plan.forward({samples.data(), size}, bins);
        });
        std::cout << whole << ' ' << bare << '\n' << std::flush;
    }
}

}  // namespace

int main(int count, char** values) {
    try {
        if (count < 4)
            throw error("usage: kfft-feature-work FILE RATE clip|stream NAME=VALUE...");
        run_rounds({values + 1, values + count});
    } catch (const std::exception& reason) {
        std::cerr << reason.what() << '\n';
        return 1;
    }
}
