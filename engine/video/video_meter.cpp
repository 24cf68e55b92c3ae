#include <kfft/video_meter.hpp>

#include "fft/backends.hpp"
#include "fft/vector_math.hpp"
#include "video/motion.hpp"
#include "video/profiles.hpp"
#include "video/stream_setup.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>

namespace kfft {

namespace detail::video {

/// Keeps the figures of the last frame, and writes no target.
class meter_readout final : public readout {
public:
    explicit meter_readout(const stream_setup& wanted)
        : curve_unit(wanted.settings.unit), profiles_(wanted.format.width, wanted.format.height),
          motion_(wanted.format.width, wanted.format.height) {
        profiles::reading flat;
        const std::vector<float> zeros(std::max(profiles_.size(0), profiles_.size(1)));
        for (std::size_t index = 0; index < profiles::count; ++index)
            flat.curves.at(index) = std::span(zeros).first(profiles_.size(index));
        list_figures(flat, {});
    }

    [[nodiscard]] result_shape shape() const override { return {}; }
    [[nodiscard]] bool makes_round_trips(bool) const override { return true; }
    [[nodiscard]] bool measures_luma() const override { return true; }

    void prepare(const workplace& place) override {
        profiles_.prepare(place);
        motion_.prepare(place);
    }

    void start(spectrum& frame, rows, unsigned slot) override {
        frame.mean_luma(&brightness_);
        profiles_.start(frame, slot);
        motion_.start(frame);
    }

    void finish(spectrum& frame, rows, unsigned slot) override {
        const shift moved = motion_.finish(frame);
        list_figures(profiles_.finish(slot), moved);
    }

    void forget() { motion_.forget(); }

    unit curve_unit;
    std::vector<figure> figures;

private:
    /// The video meter's table. Messages, JSON, CSV and the C interface all follow from these rows.
    void list_figures(const profiles::reading& found, const shift& moved) {
        using enum figure_merge;
        constexpr figure_type number = figure_type::number;
        const double sharpness = 10 * std::log10(std::max(found.fine_share, 1e-20));
        // A flat frame has no sharpness, and one with nothing to compare has no confidence.
        figures = {
            {"brightness", "", number, brightness_, mean},
            {"sharpness", "dB", number, sharpness, sharpness > -200 ? mean : none},
            {"shift-x", "pixels", number, moved.x, sum},
            {"shift-y", "pixels", number, moved.y, sum},
            {"shift-confidence", "", number, moved.confidence, moved.confidence > 0 ? mean : none},
            curve("horizontal", found.curves[0], curves_[0]),
            curve("vertical", found.curves[1], curves_[1]),
            curve("radial", found.curves[2], curves_[2]),
        };
    }

    [[nodiscard]] figure curve(const char* name, std::span<const float> powers, std::vector<float>& values) const {
        values.assign(powers.begin(), powers.end());
        for (float& value : values)
            if (curve_unit != unit::power)
                value = curve_unit == unit::db ? 10 * std::log10(std::max(value, power_floor)) : std::sqrt(value);
        return {.name = name, .unit = "unit", .type = figure_type::curve, .curve = values};
    }

    float brightness_ = 0;
    std::array<std::vector<float>, profiles::count> curves_;
    profiles profiles_;
    motion motion_;
};

}  // namespace detail::video

namespace {

using namespace detail::video;

stream_setup setup_for(const option_set& options, const video_format& format, const cuda_context& context) {
    const settings chosen = settings::of(options);
    if (chosen.unit == unit::phase || chosen.unit == unit::complex)
        throw settings_error("unit=" + options.text(opt::unit) +
                             " has no meaning for the video meter; set unit to db, magnitude or power");
    if (!chosen.weighting.remove_mean)
        throw settings_error("the video meter measures sharpness and motion with the mean removed; set detrend=auto");
    check_format(format);
    // The bins of two frames, their cross-power and its inverse. The CPU keeps a quarter of each.
    const double pixel_bytes = detail::row_of(chosen.backend.kind).is_device ? 21 : 5;
    check_memory(chosen, format, pixel_bytes * static_cast<double>(format.width * format.height), "a meter for ");
    return {chosen, format, context};
}

}  // namespace

void video_meter::reconfigure(const option_set& options, const video_format& format, const cuda_context& context) {
    const auto wanted = setup_for(options, format, context);
    if (adapt(wanted))
        readings().curve_unit = wanted.settings.unit;
    else
        with_frame_memory(format, [&] { configure(wanted, std::make_unique<meter_readout>(wanted)); });
}

void video_meter::measure(const video_frame& frame, double elapsed, memory_place frame_place) {
    send(frame, {}, elapsed, frame_place);
    receive();
}

void video_meter::reset() {
    video_stream::reset();
    readings().forget();
}

std::span<const figure> video_meter::figures() const {
    return readings().figures;
}

meter_readout& video_meter::readings() const {
    return static_cast<meter_readout&>(*result());
}

}  // namespace kfft
