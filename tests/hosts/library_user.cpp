// A user's extension module over libkfft, for loader.c and for Python's ctypes. It is linked with no special care, and
// no exception passes a destructor of its own, so whatever unwinding goes wrong is libkfft's.
#include <kfft/kfft.hpp>

#include <cstdio>
#include <vector>

namespace {

using cf = std::complex<float>;

template <class Call>
void print_error(Call call) {
    try {
        call();
        std::puts("no error");
    } catch (const kfft::error& failure) {
        std::printf("error: %s\n", failure.what());
    }
    std::fflush(stdout);
}

}  // namespace

extern "C" int run(char** /*words*/) {
    const kfft::option_set crossed{{kfft::opt::fft_size, 64}, {kfft::opt::window_size, 65}};
    print_error([&] { const kfft::audio_analyser analyser(crossed, {}); });
    const kfft::option_set usual;
    print_error([&] { const kfft::video_numbers analyser(usual, {}); });
    const kfft::engine<cf> fft;
    print_error([&] { (void)fft.make_plan(0); });
    return 0;
}

extern "C" void plan_too_much() {
    const kfft::engine<std::complex<double>> fft;
    constexpr std::size_t prime = 1'000'000'007;
    print_error([&] { (void)fft.make_plan(prime); });
    print_error([&] { (void)fft.make_real_plan(prime); });
    print_error([&] { (void)fft.make_plan_2d(4, 250'000'013); });
    print_error([&] { (void)fft.make_real_plan_2d(250'000'013, 4); });
}

/// The first frame of decibels, from a transform long enough for two threads.
extern "C" void analyse(const float* samples, std::size_t count, float* levels) {
    kfft::audio_analyser analyser(
        {{kfft::opt::fft_size, count}, {kfft::opt::padding, kfft::padding::none}, {kfft::opt::n_threads, 2}}, {});
    const void* const plane = samples;
    for (std::size_t done = 0; !analyser.next({levels, analyser.frame_size()});)
        done += analyser.push({{&plane, 1}, done, count - done});
}
