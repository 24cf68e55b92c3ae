#include "render/spectrum_source.hpp"

#include <kfft/audio_analyser.hpp>

namespace kfft::render {
namespace {

class plain_source final : public spectrum_source {
public:
    plain_source(const analysis_settings& resolved, const audio_format& format, const axis& extent)
        : analyser_(resolved, format) {
        const std::size_t size = analyser_.frequencies().size();
        const double bin_width = format.rate / static_cast<double>(resolved.fft_size);
        const axis all_bins{quantity::hertz, -bin_width / 2, (static_cast<double>(size) - 0.5) * bin_width};
        const bool banded = resolved.bands != 0;
        about_ = {.grid = {banded ? extent : all_bins, size, banded},
                  .panels = analyser_.channels(),
                  .first_centre = analyser_.first_centre(),
                  .step = resolved.hop_size,
                  .lookahead = analyser_.lookahead(),
                  .backend = analyser_.active_backend()};
    }

    std::size_t push(const audio_block& block) override { return analyser_.push(block); }
    void finish() override { analyser_.finish(); }
    bool next(std::span<float> values) override { return analyser_.next(values); }
    void reset() override { analyser_.reset(); }
    std::optional<std::string> take_warning() override { return analyser_.take_warning(); }

private:
    audio_analyser analyser_;
};

}  // namespace

std::unique_ptr<spectrum_source> make_plain_source(const analysis_settings& resolved, const audio_format& format,
                                                   const axis& extent) {
    return std::make_unique<plain_source>(resolved, format, extent);
}

}  // namespace kfft::render
