#pragma once

#include "common/checkpoint.hpp"
#include "render/chart/frequency_grid.hpp"

#include <kfft/media.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace kfft::render {

/// What a source gives. It is known before the source is made, which can take seconds.
struct spectrum_shape {
    frequency_grid grid{};
    std::size_t panels = 1;
    /// Spectrum k of a run is centred on sample first_centre + k × step.
    std::size_t first_centre = 0;
    std::size_t step = 1;
    /// How many samples past a moment have to be pushed before its spectrum is out.
    std::size_t lookahead = 0;
};

/// Turns runs of samples into the spectra that a view shows: power, or biased phase. Used like audio_analyser.
class spectrum_source {
public:
    virtual ~spectrum_source() = default;

    [[nodiscard]] virtual std::size_t push(const audio_block&) = 0;
    virtual void finish() = 0;
    /// Writes panels × grid.size values, or returns false when more samples are needed.
    [[nodiscard]] virtual bool next(std::span<float> values) = 0;
    virtual void reset() = 0;
    [[nodiscard]] virtual std::optional<std::string> take_warning() = 0;
    [[nodiscard]] virtual std::string active_backend() const = 0;
};

/// The resolved settings' bands, or all of their bins.
[[nodiscard]] std::unique_ptr<spectrum_source> make_plain_source(const analysis_settings& resolved,
                                                                 const audio_format&);
/// Of a plain or a phase source. `extent` is the frequency axis that the bands fill.
[[nodiscard]] spectrum_shape plain_shape(const analysis_settings& resolved, const audio_format&, const axis& extent);

/// The phase of each bin that has at least `least_power`; weaker ones count as silent. The settings ask for complex
/// values.
[[nodiscard]] std::unique_ptr<spectrum_source> make_phase_source(const analysis_settings& resolved, const audio_format&,
                                                                 double least_power);

/// Moves each bin's power to the time and frequency that it came from, on a fine grid along `extent` or in the
/// settings' bands.
[[nodiscard]] std::unique_ptr<spectrum_source> make_reassigned_source(const analysis_settings& resolved,
                                                                      const audio_format&, const axis& extent,
                                                                      const detail::checkpoint&);
[[nodiscard]] spectrum_shape reassigned_shape(const analysis_settings& resolved, const audio_format&,
                                              const axis& extent);
/// The bytes that such a source takes.
[[nodiscard]] double reassignment_memory(const analysis_settings& resolved, const audio_format&);

}  // namespace kfft::render
