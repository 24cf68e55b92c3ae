#include "video/device/fused_frames.hpp"

#include "fft/provider.hpp"

#include <cmath>
#include <numeric>

namespace kfft::detail::video {
namespace {

std::vector<std::string> options_for(const spectrum_setup& setup) {
    const video_format& format = setup.format;
    std::vector<std::string> options;
    const auto define = [&](const std::string& name, unsigned value) {
        options.push_back("-D" + name + "=" + std::to_string(value) + "U");
    };
    define("COMPONENTS", format.component_count);
    define("WORD_BYTES", format.word_bytes);
    define("HIGH_BYTE_FIRST", format.big_endian);
    for (unsigned c = 0; c < format.components.size(); ++c) {
        const luma_component& component = format.components[c < format.component_count ? c : 0];
        define("STEP_" + std::to_string(c), component.step);
        define("SHIFT_" + std::to_string(c), component.shift);
        define("MASK_" + std::to_string(c), component.mask);
    }
    define("PIXEL_BYTES", pixel_source::whole_pixel_bytes(format));
    define("MEASURES_LUMA", setup.measures_luma);
    return options;
}

/// For remove_mean in frame_rows.cl. A leak that float could not tell from rounding is 0, which spares its row the
/// work.
std::vector<std::complex<double>> leaks_of(const spectrum_setup& setup) {
    const std::vector<double> window(setup.row_weights.begin(), setup.row_weights.end());
    std::vector<std::complex<double>> leaks(window.size() / 2 + 1);
    const double window_sum = std::accumulate(window.begin(), window.end(), 0.0);
    const double total = window_sum * std::accumulate(setup.column_weights.begin(), setup.column_weights.end(), 0.0);
    if (!setup.remove_mean || total == 0)
        return leaks;
    open_provider(backend_kind::automatic, {})
        ->make_real_double({1, window.size()})
        ->forward(window.data(), leaks.data());
    for (std::complex<double>& leak : leaks)
        leak = std::abs(leak) > 3e-8 * std::abs(window_sum) ? leak / total : 0;
    return leaks;
}

}  // namespace

std::unique_ptr<fused_frames> fused_frames::make(const gpu::plan_context& context, const spectrum_setup& setup) {
    const video_format& format = setup.format;
    // These kernels read only integers.
    if (format.has_floats)
        return nullptr;
    if (format.component_count == 1 && !std::isfinite(format.black / format.components[0].weight))
        return nullptr;
    const std::string basics(kernel_text::video_basics);
    auto kernels = gpu::fused_kernels::build(
        context, {format.height, format.width},
        {basics + std::string(kernel_text::frame_columns), "frame_columns", options_for(setup)},
        {basics + std::string(kernel_text::frame_rows), "frame_rows"});
    return kernels ? std::make_unique<fused_frames>(*context.owner, std::move(kernels), setup) : nullptr;
}

fused_frames::fused_frames(gpu::device& owner, std::unique_ptr<gpu::fused_kernels> kernels, const spectrum_setup& setup)
    : kernels_(std::move(kernels)) {
    std::vector<float> weights(setup.column_weights.begin(), setup.column_weights.end());
    weights.insert(weights.end(), setup.row_weights.begin(), setup.row_weights.end());
    for (const std::complex<double> leak : leaks_of(setup))
        weights.insert(weights.end(), {static_cast<float>(leak.real()), static_cast<float>(leak.imag())});
    weights_ = owner.allocate(weights.size() * sizeof(float), weights.data());
}

void fused_frames::enqueue_columns(gpu::queue& work, const device_pixels& pixels, const gpu::buffer* luma_sums) {
    pixel_job job = pixels.job;
    // A lone component is taken as it is stored.
    if (job.component_count == 1)
        job.black /= job.components[0].weight;
    const gpu::fused_launch& columns = kernels_->columns;
    const gpu::buffer* middle = kernels_->middle.get();
    work.launch(*columns.code, columns.shape, job,
                {&pixels.components[0].memory, &pixels.components[1].memory, &pixels.components[2].memory,
                 weights_.get(), columns.twiddles.get(), luma_sums != nullptr ? luma_sums : middle, middle});
}

void fused_frames::enqueue_rows(gpu::queue& work, const spectrum_job& job, const row_buffers& buffers) {
    const gpu::fused_launch& rows = kernels_->rows;
    const gpu::buffer* middle = kernels_->middle.get();
    // Not every driver takes a null buffer.
    const auto or_any = [&](const gpu::buffer* given) { return given != nullptr ? given : middle; };
    work.launch(*rows.code, rows.shape, job,
                {middle, weights_.get(), rows.twiddles.get(), or_any(buffers.bins), or_any(buffers.power),
                 or_any(buffers.palette), or_any(buffers.output)});
}

}  // namespace kfft::detail::video
