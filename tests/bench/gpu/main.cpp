// Races kfft's video kernels against cuFFT and against the bus, on every OpenCL and CUDA backend that is here.
#include "bench/gpu/entrants.hpp"
#include "bench/timing.hpp"
#include "fft/device/drivers.hpp"
#include "options/parts.hpp"

#include <kfft/error.hpp>

#include <cstdio>
#include <string>

namespace kfft::bench {
namespace {

constexpr std::array backends{backend_kind::cuda, backend_kind::opencl};
constexpr const char* usage = "Usage: kfft-gpu-races --devices\n"
                              "       kfft-gpu-races [--brief] WIDTHxHEIGHT...\n"
                              "--brief only shows that the races run and give the right answers.\n";

struct race {
    const char* work;
    entrant (*ours)(backend_kind, const test_frame&);
    const char* rival_name;
    entrant (*rival)(backend_kind, const test_frame&);
    /// The least that the rival's time over ours should be.
    double target;
};

template <bool WithGlue>
entrant cufft_rival(backend_kind, [[maybe_unused]] const test_frame& frame) {
#ifdef RACES_CUFFT
    return cufft(frame, WithGlue);
#else
    throw backend_error("this build has no CUDA");
#endif
}

constexpr std::array<race, 4> races{{
    {"Resident frame to dB", resident_decibels, "cuFFT with glue", cufft_rival<true>, 2},
    {"Resident NV12 to the picture", resident_picture, "cuFFT with glue", cufft_rival<true>, 1.5},
    {"Bare resident real 2D transform", resident_transform, "cuFFT", cufft_rival<false>, 1},
    {"Host to host, 3 in flight", host_to_host, "pinned readback", pinned_readback, 1 / 1.25},
}};

const char* backend_name(backend_kind kind) {
    return name_of(kind).data();
}

/// Times an entrant in batches that are long enough to hide the wait at their end.
class stopwatch {
public:
    stopwatch(entrant work, double batch_seconds) : work_(std::move(work)) {
        while (batch_seconds > 0 && seconds_of([this] { work_(batch_); }) < batch_seconds)
            batch_ *= 2;
    }

    double time() {
        return times_.emplace_back(seconds_of([this] { work_(batch_); }) / static_cast<double>(batch_));
    }
    [[nodiscard]] double microseconds() const { return 1e6 * quantile(times_, 0.5); }

private:
    entrant work_;
    std::size_t batch_ = 1;
    std::vector<double> times_;
};

/// The two take turns, so that a change of clock speed meets both.
void run(const race& each, backend_kind kind, const test_frame& frame, bool brief) {
    const double batch_seconds = brief ? 0 : 0.03;
    entrant own_work = each.ours(kind, frame);
    if (!own_work) {
        std::printf(" not raced: a CPU device has no fused kernels\n");
        return;
    }
    stopwatch ours(std::move(own_work), batch_seconds);
    std::optional<stopwatch> rival;
    std::string why_no_rival;
    try {
        rival.emplace(each.rival(kind, frame), batch_seconds);
    } catch (const backend_error& reason) {
        why_no_rival = reason.what();
    }
    std::vector<double> ratios;
    for (int round = 0; round < (brief ? 1 : 9); ++round) {
        const double own = ours.time();
        if (rival)
            ratios.push_back(rival->time() / own);
    }
    if (brief) {
        std::printf(" ran and agrees with the CPU; %s\n", rival ? "its rival ran" : why_no_rival.c_str());
        return;
    }
    std::printf("%9.1f µs; ", ours.microseconds());
    if (!rival) {
        std::printf("no rival: %s\n", why_no_rival.c_str());
        return;
    }
    const double ratio = quantile(ratios, 0.5);
    std::printf("%-15s %9.1f µs  %5.2f×  target %.2f× %s\n", each.rival_name, rival->microseconds(), ratio, each.target,
                ratio >= each.target ? "met" : "MISSED");
}

/// Returns whether every race that could run did, with the right answer.
bool run_all(const test_frame& frame, bool brief) {
    bool all_ran = true;
    for (const backend_kind kind : backends) {
        const detail::gpu::device_list devices = detail::gpu::list_devices(kind);
        if (devices.entries.empty())
            continue;
        std::printf("%zu×%zu on %s: %s\n", frame.format.width, frame.format.height, backend_name(kind),
                    devices.entries.front().name.c_str());
        for (const race& each : races) {
            std::printf("  %-32s", each.work);
            try {
                run(each, kind, frame, brief);
            } catch (const std::exception& reason) {
                std::printf(" FAILED: %s\n", reason.what());
                all_ran = false;
            }
            std::fflush(stdout);
        }
    }
    return all_ran;
}

void list_devices() {
    for (const backend_kind kind : backends) {
        const detail::gpu::device_list devices = detail::gpu::list_devices(kind);
        for (const detail::gpu::device_entry& entry : devices.entries)
            std::printf("%s: %s (%s)\n", backend_name(kind), entry.name.c_str(), entry.accelerator ? "GPU" : "CPU");
        if (devices.entries.empty())
            std::printf("%s: none: %s\n", backend_name(kind), devices.why_none.c_str());
    }
}

int main(std::span<char*> arguments) {
    bool brief = false;
    bool all_ran = true;
    for (const char* argument : arguments) {
        unsigned width = 0;
        unsigned height = 0;
        if (argument == std::string("--devices"))
            list_devices();
        else if (argument == std::string("--brief"))
            brief = true;
        else if (char rest = 0; std::sscanf(argument, "%4ux%4u%c", &width, &height, &rest) == 2)
            all_ran &= run_all({width, height}, brief);
        else
            return std::fputs(usage, stderr), 2;
    }
    return arguments.empty() ? (std::fputs(usage, stderr), 2) : int(!all_ran);
}

}  // namespace
}  // namespace kfft::bench

int main(int count, char** arguments) try {
    return kfft::bench::main({arguments + 1, arguments + count});
} catch (const std::exception& reason) {
    std::fprintf(stderr, "%s\n", reason.what());
    return 1;
}
