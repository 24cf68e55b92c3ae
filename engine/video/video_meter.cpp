#include <kfft/video_meter.hpp>

#include "fft/backends.hpp"
#include "fft/vector_math.hpp"
#include "video/analysis.hpp"
#include "video/motion.hpp"
#include "video/profiles.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>

namespace kfft {

namespace detail::video {

/// Keeps the figures of the last frame, and writes no target.
class meter_readout final : public readout {
public:
    explicit meter_readout(const analysis::setup& wanted)
        : curve_unit(wanted.settings.unit), profiles_(wanted.format.width, wanted.format.height),
          motion_(wanted.format.width, wanted.format.height) {
        for (std::size_t index = 0; index < profiles::count; ++index)
            curves.at(index).assign(profiles_.size(index), in_unit(0));
    }

    [[nodiscard]] result_shape shape() const override { return {}; }
    [[nodiscard]] bool makes_round_trips(bool) const override { return true; }
    [[nodiscard]] bool measures_luma() const override { return true; }

    void prepare(const workplace& place) override {
        profiles_.prepare(place);
        motion_.prepare(place);
    }

    void start(spectrum& frame, rows, unsigned slot) override {
        frame.mean_luma(&brightness);
        profiles_.start(frame, slot);
        motion_.start(frame);
    }

    void finish(spectrum& frame, rows, unsigned slot) override {
        moved = motion_.finish(frame);
        const profiles::reading found = profiles_.finish(slot);
        sharpness = decibels_of(found.fine_share);
        for (std::size_t index = 0; index < profiles::count; ++index)
            std::ranges::transform(found.curves.at(index), curves.at(index).begin(),
                                   [this](float power) { return in_unit(power); });
    }

    void forget() { motion_.forget(); }

    unit curve_unit;
    float brightness = 0;
    double sharpness = decibels_of(0);
    shift moved;
    std::array<std::vector<float>, profiles::count> curves;

private:
    static double decibels_of(double power) { return 10 * std::log10(std::max(power, 1e-20)); }

    [[nodiscard]] float in_unit(float power) const {
        if (curve_unit == unit::db)
            return 10 * std::log10(std::max(power, power_floor));
        return curve_unit == unit::magnitude ? std::sqrt(power) : power;
    }

    profiles profiles_;
    motion motion_;
};

}  // namespace detail::video

namespace {

using namespace detail::video;

analysis::setup setup_for(const option_set& options, const video_format& format, const cuda_context& context) {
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

std::unique_ptr<analysis> analysis_for(const analysis::setup& wanted) {
    return with_frame_memory(
        wanted.format, [&] { return std::make_unique<analysis>(wanted, std::make_unique<meter_readout>(wanted)); });
}

}  // namespace

video_meter::video_meter(const option_set& options, const video_format& format, const cuda_context& context)
    : video_stream(analysis_for(setup_for(options, format, context))) {}

void video_meter::reconfigure(const option_set& options, const video_format& format, const cuda_context& context) {
    const auto wanted = setup_for(options, format, context);
    if (analysis().adapt(wanted))
        readings().curve_unit = wanted.settings.unit;
    else
        with_frame_memory(format, [&] { analysis().reconfigure(wanted, std::make_unique<meter_readout>(wanted)); });
}

void video_meter::measure(const video_frame& frame, double elapsed, memory_place frame_place) {
    send(frame, {}, elapsed, frame_place);
    receive();
}

void video_meter::reset() {
    video_stream::reset();
    readings().forget();
}

double video_meter::brightness() const {
    return readings().brightness;
}

double video_meter::sharpness() const {
    return readings().sharpness;
}

double video_meter::shift_x() const {
    return readings().moved.x;
}

double video_meter::shift_y() const {
    return readings().moved.y;
}

double video_meter::shift_confidence() const {
    return readings().moved.confidence;
}

std::span<const float> video_meter::horizontal() const {
    return readings().curves[0];
}

std::span<const float> video_meter::vertical() const {
    return readings().curves[1];
}

std::span<const float> video_meter::radial() const {
    return readings().curves[2];
}

const meter_readout& video_meter::readings() const {
    return static_cast<const meter_readout&>(analysis().result());
}

meter_readout& video_meter::readings() {
    return static_cast<meter_readout&>(analysis().result());
}

}  // namespace kfft
