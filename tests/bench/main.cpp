// Races kfft against the other FFTs that are installed.
#include "bench/race.hpp"

#include <charconv>
#include <cstdio>
#include <getopt.h>
#include <map>
#include <sched.h>
#include <sstream>
#include <stdexcept>

namespace {

using namespace kfft;
using namespace kfft::bench;

constexpr const char* usage = R"(Usage: kfft-compare [OPTION]...
  --mode MODE      1d-float, 1d-double, 2d-float, 2d-double: complex, in place
                   1d-real-float, 1d-real-double, 2d-real-float, 2d-real-double: real, out of place
                   rows-float, rows-double: 1000 complex lines in one call, in place
                   db: 256 Hann windows to decibels                       (default 1d-real-float)
  --n N[,N]...     the length of a line or window                         (2048)
  --rows R --cols C   the size of a plane                                 (1080, 1920)
  --hop H          samples between windows                                (N / 4)
  --reps R         timed rounds                                           (21)
  --threads T      CPU threads for each library                           (1)
  --pin CPU        run on that CPU and the T - 1 after it
  --backend NAME   auto, software, avx2, avx512, neon, opencl or cuda     (auto)
  --device TEXT    part of a device's name
  --rivals A,B     only these; `none` times kfft alone                    (all)
  --wisdom FILE    keep FFTW's measured plans between runs
  --cold           time the first result, in a new process with no kernels cached
  --json           one JSON object per line instead of a table
)";

using arguments = std::map<std::string, std::string>;

arguments parse(int argc, char** argv) {
    arguments given{{"mode", "1d-real-float"}, {"n", "2048"},      {"rows", "1080"}, {"cols", "1920"}, {"reps", "21"},
                    {"threads", "1"},          {"backend", "auto"}};
    std::vector<option> options;
    for (const char* name :
         {"mode", "n", "rows", "cols", "hop", "reps", "threads", "pin", "backend", "device", "rivals", "wisdom"})
        options.push_back({name, required_argument, nullptr, 0});
    options.insert(
        options.end(),
        {{"cold", no_argument, nullptr, 0}, {"json", no_argument, nullptr, 0}, {"help", no_argument, nullptr, 0}, {}});
    for (int index = 0, status = 0; (status = getopt_long(argc, argv, "", options.data(), &index)) != -1;) {
        if (status != 0)
            throw std::runtime_error("see --help");
        given[options[static_cast<std::size_t>(index)].name] = optarg != nullptr ? optarg : "";
    }
    if (optind < argc)
        throw std::runtime_error(std::string(argv[optind]) + " is not an option; see --help");
    return given;
}

std::size_t number(const std::string& name, const std::string& text, std::size_t least = 1) {
    std::size_t value = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
    if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size() || value < least)
        throw std::runtime_error("--" + name + " needs a whole number from " + std::to_string(least) + ", not '" +
                                 text + "'");
    return value;
}

std::vector<std::string> split(const std::string& list) {
    std::vector<std::string> items;
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ',');)
        items.push_back(item);
    return items;
}

backend_kind backend_named(const std::string& name) {
    for (const detail::backend_row& row : detail::backends())
        if (row.name == name)
            return row.kind;
    throw std::runtime_error("there is no backend '" + name + "'; see --help");
}

std::vector<workload> workloads(arguments& given) {
    workload work{.threads = static_cast<unsigned>(number("threads", given["threads"])),
                  .backend = backend_named(given["backend"]),
                  .device = given["device"],
                  .wisdom = given["wisdom"]};
    const std::string& mode = given["mode"];
    work.by_rows = mode == "rows-float" || mode == "rows-double";
    const std::string element = mode.starts_with("1d-") || mode.starts_with("2d-") ? mode.substr(3) : "";
    if (mode != "db" && !work.by_rows && element != "float" && element != "double" && element != "real-float" &&
        element != "real-double")
        throw std::runtime_error("there is no mode '" + mode + "'; see --help");
    work.kind =
        mode == "db" ? work_kind::decibels : (element.starts_with("real") ? work_kind::real : work_kind::complex);
    work.in_double = mode.ends_with("double");

    if (mode.starts_with("2d-")) {
        work.rows = number("rows", given["rows"]);
        work.cols = number("cols", given["cols"]);
        return {work};
    }
    std::vector<workload> result;
    for (const std::string& length : split(given["n"])) {
        work.cols = number("n", length);
        if (work.by_rows)
            work.rows = 1000;
        if (work.kind == work_kind::decibels) {
            work.rows = 256;
            work.hop = given.contains("hop") ? number("hop", given["hop"]) : std::max<std::size_t>(1, work.cols / 4);
        }
        result.push_back(work);
    }
    return result;
}

void pin(std::size_t first, std::size_t count) {
    cpu_set_t cpus{};
    for (std::size_t cpu = first; cpu < first + count; ++cpu)
        CPU_SET(cpu, &cpus);
    if (sched_setaffinity(0, sizeof cpus, &cpus) != 0)
        throw std::runtime_error("cannot pin to CPU " + std::to_string(first));
}

void print_table(const std::string& mode, const workload& work, const std::vector<standing>& standings) {
    std::printf("%s %zu × %zu\n  %-8s %12s %7s %7s %9s %9s\n", mode.c_str(), work.rows, work.cols, "library", "time/us",
                "ratio", "spread", "error", "plan/ms");
    for (const standing& each : standings)
        std::printf("  %-8s %12.3f %7.2f %6.1f%% %9.1e %9.2f\n", each.name.c_str(), each.seconds * 1e6, each.ratio,
                    each.spread * 100, each.error, each.plan_seconds * 1e3);
}

void print_json(const std::string& mode, const workload& work, const std::vector<standing>& standings) {
    std::printf(R"({"mode": "%s", "rows": %zu, "cols": %zu, "threads": %u, "backend": "%s", "results": {)",
                mode.c_str(), work.rows, work.cols, work.threads, std::string(name_of(work.backend)).c_str());
    for (const standing& each : standings)
        std::printf(R"(%s"%s": {"seconds": %.6g, "ratio": %.4g, "spread": %.3g, "error": %.3g, "plan_seconds": %.3g})",
                    &each == &standings.front() ? "" : ", ", each.name.c_str(), each.seconds, each.ratio, each.spread,
                    each.error, each.plan_seconds);
    std::printf("}}\n");
}

}  // namespace

int main(int argc, char** argv) try {
    arguments given = parse(argc, argv);
    if (given.contains("help"))
        return std::fputs(usage, stdout) < 0 ? 1 : 0;
    for (const workload& work : workloads(given)) {
        if (given.contains("pin"))
            pin(number("pin", given["pin"], 0), work.threads);
        const auto standings = (given.contains("cold") ? race_from_cold : race)(work, split(given["rivals"]),
                                                                                number("reps", given["reps"]));
        (given.contains("json") ? print_json : print_table)(given["mode"], work, standings);
        std::fflush(stdout);
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "kfft-compare: %s\n", failure.what());
    return 1;
}
