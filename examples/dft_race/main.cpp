// Races the definition of the Fourier transform against kfft, on an OpenCL device and on the CPU.
#include "rivals.hpp"

#include <kfft/kfft.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <random>

namespace {

using cf = std::complex<float>;
using cpu_engine = kfft::engine<cf>;
using device_engine = kfft::engine<cf, kfft::backend::opencl<cf>>;

constexpr const char* usage = "usage: dft_race [N [FIRST-BIN BINS]], with N from 2 to 1048576 and the bins within it";
constexpr std::size_t longest = 1 << 20;
constexpr double tolerance = 5e-3;

/// Noise under one tone.
signal_values make_signal(std::size_t n) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> noise(-0.5F, 0.5F);
    signal_values samples(n);
    for (std::size_t j = 0; j < n; ++j)
        samples[j] = std::polar(1.0F, static_cast<float>(j % 16) * std::numbers::pi_v<float> / 8) +
                     cf{noise(random), noise(random)};
    return samples;
}

/// The median of a few runs, after one to warm up, in milliseconds.
template <class Run>
double milliseconds(Run run) {
    (void)run();
    std::vector<double> times;
    for (double spent = 0; times.size() < 3 || (times.size() < 101 && spent < 30); spent += times.back()) {
        const auto start = std::chrono::steady_clock::now();
        (void)run();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

signal_values transformed(kfft::plan<cf>& plan, signal_values values) {
    plan.execute(kfft::tensor::view<cf>{std::span(values)});
    return values;
}

signal_values part(const signal_values& all, slice bins) {
    const auto wanted = std::span(all).subspan(bins.first, bins.count);
    return {wanted.begin(), wanted.end()};
}

double error_of(const signal_values& found, const std::vector<std::complex<long double>>& exact) {
    long double miss = 0;
    long double energy = 0;
    for (std::size_t k = 0; k < exact.size(); ++k) {
        miss += std::norm(std::complex<long double>(found[k]) - exact[k]);
        energy += std::norm(exact[k]);
    }
    return static_cast<double>(std::sqrt(miss / energy));
}

/// Compares bin by bin, and prints the verdict.
bool agree(const char* label, const signal_values& one, const signal_values& other) {
    double worst = 0;
    double peak = 0;
    for (std::size_t k = 0; k < one.size(); ++k) {
        const double difference = std::abs(one[k] - other[k]);
        worst = std::max(worst, std::isnan(difference) ? HUGE_VAL : difference);
        peak = std::max<double>(peak, std::abs(one[k]));
    }
    const bool close = worst < tolerance * peak;
    std::printf("%s: %s, worst difference over peak %.1e (limit %.0e)\n", label, close ? "agree" : "DIFFER",
                worst / peak, tolerance);
    return close;
}

std::string with_commas(std::size_t count) {
    const std::string last = std::to_string(count % 1000);
    return count < 1000 ? last : with_commas(count / 1000).append(",").append(3 - last.size(), '0').append(last);
}

bool race(const cpu_engine& cpu, const device_engine& device, std::size_t n, slice bins) {
    const signal_values samples = make_signal(n);
    const plain_dft<float> cpu_dft(n);
    const auto exact = plain_dft<long double>(n)(samples, bins);
    device_rivals rivals(device.backend().description(), cpu_dft.roots());
    auto cpu_plan = cpu.make_plan(n);
    auto device_plan = device.make_plan(n);

    // Complex multiply-adds for the definition, and radix-2 butterflies for an FFT.
    const std::size_t dft_operations = n * bins.count;
    const auto fft_operations = static_cast<std::size_t>(std::llround(static_cast<double>(n) / 2 * std::log2(n)));
    std::printf("\n%-12s %15s %12s %24s\n", "", "operations", "time/ms", "error vs long double");
    const auto enter = [&](const char* name, std::size_t operations, auto run) {
        signal_values result = run();
        std::printf("%-12s %15s %12.4f %24.1e\n", name, with_commas(operations).c_str(), milliseconds(run),
                    error_of(result, exact));
        return result;
    };
    const auto dft_there = enter("device DFT", dft_operations, [&] { return rivals.dft(samples, bins); });
    const auto fft_there =
        enter("device FFT", fft_operations, [&] { return part(transformed(device_plan, samples), bins); });
    const auto dft_here = enter("CPU DFT", dft_operations, [&] { return cpu_dft(samples, bins); });
    const auto fft_here = enter("CPU FFT", fft_operations, [&] { return part(transformed(cpu_plan, samples), bins); });
    std::printf("\n");
    bool all_agree = agree("DFT and FFT on the device", dft_there, fft_there);
    all_agree &= agree("DFT and FFT on the CPU", dft_here, fft_here);

    if (!std::has_single_bit(n)) {
        std::printf("\nThe cost of reading back is measured for powers of two only.\n");
        return all_agree;
    }
    // kfft's passes stay inside one launch, where they cannot be read back.
    all_agree &= agree("DFT and a pass-by-pass FFT", dft_there, part(rivals.fft(samples, true), bins));
    const double every_pass = milliseconds([&] { return rivals.fft(samples, true); });
    const double once = milliseconds([&] { return rivals.fft(samples, false); });
    std::printf("\nReading back after each of %d passes: %.4f ms; once: %.4f ms (%.1f times)\n", std::countr_zero(n),
                every_pass, once, every_pass / once);
    return all_agree;
}

void find_crossover(const cpu_engine& cpu, const device_engine& device) {
    std::printf("\n%12s %15s %12s\n", "FFT size", "device/ms", "CPU/ms");
    std::size_t wins_from = 0;
    for (std::size_t n = 64; n <= longest; n *= 4) {
        const signal_values samples = make_signal(n);
        auto device_plan = device.make_plan(n);
        auto cpu_plan = cpu.make_plan(n);
        const double there = milliseconds([&] { return transformed(device_plan, samples); });
        const double here = milliseconds([&] { return transformed(cpu_plan, samples); });
        std::printf("%12zu %15.4f %12.4f\n", n, there, here);
        if (there >= here)
            wins_from = 0;
        else if (wins_from == 0)
            wins_from = n;
    }
    if (wins_from != 0)
        std::printf("The device wins from size %zu, transfers included.\n", wins_from);
    else
        std::printf("The device does not overtake the CPU up to size %zu, transfers included.\n", longest);
}

std::size_t number(const char* text) {
    std::size_t value = 0;
    const auto [end, problem] = std::from_chars(text, text + std::strlen(text), value);
    if (problem != std::errc() || *end != '\0' || value > longest)
        throw std::invalid_argument(usage);
    return value;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::size_t n = argc > 1 ? number(argv[1]) : 8192;
    const slice bins = argc == 4 ? slice{number(argv[2]), number(argv[3])} : slice{0, n};
    if (argc == 3 || argc > 4 || n < 2 || bins.count == 0 || bins.first + bins.count > n)
        throw std::invalid_argument(usage);

    const cpu_engine cpu;
    const device_engine device;
    std::printf("n = %zu, bins %zu to %zu\nDevice: %s\nCPU: %s\n", n, bins.first, bins.first + bins.count - 1,
                device.backend().description().c_str(), cpu.backend().description().c_str());
    const bool all_agree = race(cpu, device, n, bins);
    find_crossover(cpu, device);
    return all_agree ? 0 : 1;
} catch (const cl::Error& failure) {
    std::fprintf(stderr, "dft_race: %s failed with OpenCL error %d\n", failure.what(), failure.err());
    return 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "dft_race: %s\n", failure.what());
    return 1;
}
