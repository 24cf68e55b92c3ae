#include "render/audio/spectrum_source.hpp"

#include "audio/framer.hpp"
#include "options/resolve.hpp"
#include "render/chart/palette.hpp"

#include <kfft/audio_analyser.hpp>

#include <cmath>

namespace kfft::render {
namespace {

class plain_source : public spectrum_source {
public:
    plain_source(const analysis_settings& resolved, const audio_format& format) : analyser_(resolved, format) {}

    std::size_t push(const audio_block& block) override { return analyser_.push(block); }
    void finish() override { analyser_.finish(); }
    bool next(std::span<float> values) override { return analyser_.next(values); }
    void reset() override { analyser_.reset(); }
    std::optional<std::string> take_warning() override { return analyser_.take_warning(); }
    [[nodiscard]] std::string active_backend() const override { return analyser_.active_backend(); }

protected:
    [[nodiscard]] std::size_t frame_size() const { return analyser_.frame_size(); }

private:
    audio_analyser analyser_;
};

/// Every bin has a phase, however weak it is, and those of leakage and rounding would bury the ones that matter.
class phase_source final : public plain_source {
public:
    phase_source(const analysis_settings& resolved, const audio_format& format, double least_power)
        : plain_source(resolved, format), least_power_(least_power), parts_(frame_size()) {}

    bool next(std::span<float> values) override {
        if (!plain_source::next(parts_))
            return false;
        for (std::size_t bin = 0; bin < values.size(); ++bin) {
            const float real = parts_[2 * bin];
            const float imaginary = parts_[2 * bin + 1];
            values[bin] = real * real + imaginary * imaginary > least_power_
                              ? std::atan2(imaginary + 0.0F, real) + phase_bias
                              : 0;
        }
        return true;
    }

private:
    double least_power_;
    std::vector<float> parts_;
};

}  // namespace

std::unique_ptr<spectrum_source> make_phase_source(const analysis_settings& resolved, const audio_format& format,
                                                   double least_power) {
    return std::make_unique<phase_source>(resolved, format, least_power);
}

std::unique_ptr<spectrum_source> make_plain_source(const analysis_settings& resolved, const audio_format& format) {
    return std::make_unique<plain_source>(resolved, format);
}

spectrum_shape plain_shape(const analysis_settings& resolved, const audio_format& format, const axis& extent) {
    const std::size_t bins = resolved.fft_size / 2 + 1;
    const double bin_width = format.rate / static_cast<double>(resolved.fft_size);
    const axis all_bins{quantity::hertz, -bin_width / 2, (static_cast<double>(bins) - 0.5) * bin_width};
    const detail::framing layout(resolved);
    return {.grid = resolved.bands != 0 ? frequency_grid{extent, resolved.bands, true} : frequency_grid{all_bins, bins},
            .panels = detail::output_channels(resolved, format),
            .first_centre = layout.first_centre,
            .step = resolved.hop_size,
            .lookahead = layout.lookahead};
}

}  // namespace kfft::render
