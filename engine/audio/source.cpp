#include "audio/source.hpp"

#include "audio/audio_gain.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail {
namespace {

struct source_row {
    source_layout (*layout)(const source_parts&);
    std::unique_ptr<audio_source> (*make)(const source_parts&, checkpoint&);
};

/// In the order of source_kind.
constexpr source_row sources[] = {
    {stft_layout, make_stft_source},
    {reassigned_layout, make_reassigned_source},
};

}  // namespace

source_parts::source_parts(const option_set& options, const audio_format& format, const band_part& resolved_bands,
                           bool with_phases)
    : input(input_part::of(options, format, with_phases)), framing(framing_part::of(options)),
      window(window_part::of_audio(options)), normalization(option<kfft::normalization>(options, "normalization")),
      bands(resolved_bands) {}

std::string source_parts::size_text() const {
    return named("fft-size", framing.fft_size) + " with " + std::to_string(input.format.channels) + " channels";
}

double source_parts::full_scale_level() const {
    // A window's sums grow in proportion to its length, so a short one stands in for one that is slow to compute.
    const std::size_t length = std::min<std::size_t>(framing.window_size, 256);
    window_function model = window.weights(length);
    const double times_longer = static_cast<double>(framing.window_size) / static_cast<double>(length);
    model.sum *= times_longer;
    model.sum_of_squares *= times_longer;
    const double peak = audio_gain(model, normalization, input).overall * model.sum / 2;
    return peak > 0 ? 20 * std::log10(peak) : 0;
}

source_layout layout_of(const source_parts& parts) {
    return sources[static_cast<std::size_t>(parts.kind)].layout(parts);
}

std::unique_ptr<audio_source> make_source(const source_parts& parts, checkpoint& progress) {
    return sources[static_cast<std::size_t>(parts.kind)].make(parts, progress);
}

}  // namespace kfft::detail
