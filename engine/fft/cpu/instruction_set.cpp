#include "fft/cpu/instruction_set.hpp"

#include "fft/backends.hpp"

#include <kfft/error.hpp>

#define KFFT_DECLARE_BUILD(name)                                                                                       \
    namespace kfft::simd::name {                                                                                       \
    extern const float_kernels floats;                                                                                 \
    extern const kernel_table table;                                                                                   \
    }
KFFT_DECLARE_BUILD(scalar)
KFFT_DECLARE_BUILD(software)
KFFT_DECLARE_BUILD(avx2)
KFFT_DECLARE_BUILD(avx512)
KFFT_DECLARE_BUILD(neon)

namespace kfft::detail::cpu {
namespace {

bool always() {
    return true;
}

#ifdef __x86_64__
bool has_avx2() {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

[[maybe_unused]] bool has_avx512() {
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#endif

/// Best first. Never destroyed, since a host's threads may still be planning at exit.
const std::vector<instruction_set>& built_sets() {
    using namespace simd;
    static const auto* const sets = new std::vector<instruction_set> {
#ifndef KFFT_WITHOUT_AVX512
        {backend_kind::avx512,
         has_avx512,
         {&avx512::table, &avx2::table, &software::table, &scalar::table},
         avx512::floats},
#endif
#if defined(__x86_64__)
            {backend_kind::avx2, has_avx2, {&avx2::table, &software::table, &scalar::table}, avx2::floats},
#elif defined(__aarch64__)
        {backend_kind::neon, always, {&neon::table, &scalar::table}, neon::floats},
#endif
            {backend_kind::software, always, {&software::table, &scalar::table}, software::floats},
    };
    return *sets;
}

}  // namespace

const instruction_set& find_instruction_set(backend_kind kind) {
    for (const instruction_set& set : built_sets())
        if ((kind == backend_kind::automatic || kind == set.kind) && set.runs_here())
            return set;
    const std::string name(name_of(kind));
    throw backend_error("backend " + name + " cannot run: this CPU has no " + name + " instructions; use backend=auto");
}

const simd::float_kernels& host_kernels(backend_kind kind) {
    return find_instruction_set(row_of(kind).is_device ? backend_kind::automatic : kind).floats;
}

}  // namespace kfft::detail::cpu
