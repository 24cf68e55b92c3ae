#include "c/handle.hpp"
#include "fft/cpu/array_fft.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

using namespace kfft;
using namespace kfft::detail;
using namespace kfft::detail::c;

namespace {

cpu::array_shape shape_of(const kfft_plan_format& format) {
    const auto count = [](std::size_t given) { return std::max<std::size_t>(given, 1); };
    check_shape({count(format.rows), format.length});
    // More complex doubles than this would not fit any memory.
    const std::size_t most = PTRDIFF_MAX / 16 / count(format.rows) / format.length;
    if (count(format.batch) > most / count(format.channels))
        throw settings_error("a batch of " + std::to_string(format.batch) + " with " + std::to_string(format.channels) +
                             " channels is larger than any memory");
    return {{count(format.rows), format.length, count(format.batch)}, count(format.channels)};
}

/// The factor beside the engine's own scaling, which is that of KFFT_NORM_BACKWARD.
double scale_for(int norm, direction way, double points) {
    const bool is_forward = way == direction::forward;
    switch (norm) {
    case KFFT_NORM_BACKWARD: return 1;
    case KFFT_NORM_ORTHO: return is_forward ? 1 / std::sqrt(points) : std::sqrt(points);
    case KFFT_NORM_FORWARD: return is_forward ? 1 / points : points;
    case KFFT_NORM_NONE: return is_forward ? 1 : points;
    default: throw settings_error("there is no norm number " + std::to_string(norm));
    }
}

cpu::array_kind kind_of(int transform) {
    switch (transform) {
    case KFFT_FORWARD:
    case KFFT_INVERSE: return cpu::array_kind::complex;
    case KFFT_REAL_FORWARD: return cpu::array_kind::from_real;
    case KFFT_REAL_INVERSE: return cpu::array_kind::to_real;
    default: throw settings_error("there is no transform number " + std::to_string(transform));
    }
}

struct plan_handle final : handle {
    explicit plan_handle(const kfft_plan_format& format)
        : kind(kind_of(format.transform)), size(shape_of(format)),
          way(format.transform == KFFT_FORWARD || format.transform == KFFT_REAL_FORWARD ? direction::forward
                                                                                        : direction::inverse),
          scale(scale_for(format.norm, way, static_cast<double>(size.rows * size.cols))) {
        if (format.sample_type != KFFT_F32 && format.sample_type != KFFT_F64)
            throw settings_error("the sample type of a plan must be KFFT_F32 or KFFT_F64");
        const unsigned threads = std::max(format.threads, 1U);
        try {
            if (format.sample_type == KFFT_F32)
                floats.emplace(set, kind, size, threads);
            else
                doubles.emplace(set, kind, size, threads);
        } catch (const std::bad_alloc&) {
            throw_out_of_memory(size);
        }
    }

    [[nodiscard]] std::string active_backend() const override { return std::string(name_of(set.kind)); }

    [[nodiscard]] std::size_t bytes_of(bool is_real_side) const {
        return size.all_rows() * size.channels * (is_real_side ? size.cols : 2 * cpu::bins_of(kind, size.cols)) *
               (floats ? sizeof(float) : sizeof(double));
    }

    void run(const void* in, void* out) {
        const auto from = reinterpret_cast<std::uintptr_t>(in);
        const auto to = reinterpret_cast<std::uintptr_t>(out);
        if (from < to + bytes_of(kind == cpu::array_kind::to_real) &&
            to < from + bytes_of(kind == cpu::array_kind::from_real) && (in != out || kind != cpu::array_kind::complex))
            throw settings_error(
                "the output overlaps the input; only a complex transform can work in place, on one array");
        if (floats)
            floats->run(static_cast<const float*>(in), static_cast<float*>(out), way, static_cast<float>(scale));
        else if (doubles)
            doubles->run(static_cast<const double*>(in), static_cast<double*>(out), way, scale);
    }

    const cpu::instruction_set& set = cpu::find_instruction_set(backend_kind::automatic);
    cpu::array_kind kind;
    cpu::array_shape size;
    direction way;
    double scale;
    std::optional<cpu::array_fft<float>> floats;
    std::optional<cpu::array_fft<double>> doubles;
};

}  // namespace

kfft_status kfft_plan_new(kfft_plan_format format, kfft_plan** plan) {
    return create(plan, [&] { return std::make_unique<plan_handle>(format); });
}

kfft_status kfft_plan_run(kfft_plan* plan, const void* in, void* out) {
    return status_of([&] { as<plan_handle>(plan).run(required(in, "the input"), required(out, "the output")); });
}
