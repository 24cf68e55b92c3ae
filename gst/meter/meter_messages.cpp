#include "gst/meter/meter_messages.hpp"

#include "gst/common/audio_stage.hpp"
#include "gst/common/fallible_memory.hpp"
#include "gst/common/properties.hpp"
#include "gst/common/reading_message.hpp"

#include <kfft/audio_meter.hpp>

namespace kfft::gst {
namespace {

class meter_messages final : public audio_stage {
public:
    meter_messages(const stage_setup& setup, outlet& out)
        : audio_stage(setup, out), meter_(setup.options, format_of(runs_.info())) {
        note_frequencies(setup.options);
        warnings = meter_.warnings();
        meter_.stop_when(out.interruption());
    }

    bool adapt(const stage_setup& setup) override {
        const GstAudioInfo info = audio_info_of(setup.input);
        if (has_same_input(setup) && meter_.adapt(setup.options, format_of(info)))
            return true;
        // A new stage would lose the leq and the cutoff.
        drain();
        meter_.reconfigure(setup.options, format_of(info));
        runs_.set_format(info);
        note_frequencies(setup.options);
        return true;
    }

    void flush() override {
        runs_.flush();
        meter_.reset();
    }

    [[nodiscard]] std::vector<double> frequencies() const override {
        return {meter_.frequencies().begin(), meter_.frequencies().end()};
    }
    [[nodiscard]] std::string active_backend() const override { return meter_.active_backend(); }

private:
    void note_frequencies(const option_set& options) {
        centre_ = options[opt::iq] ? std::optional(options[opt::center_freq]) : std::nullopt;
        frequencies_ = bytes_of(offsets_from(centre_.value_or(0), meter_.frequencies()));
    }

    /// Of a sample at the rate of the analysis.
    [[nodiscard]] GstClockTime time_of(std::uint64_t sample) const {
        return runs_.time_of(0) + gst_util_uint64_scale(sample, GST_SECOND, guint64(meter_.rate()));
    }

    void take(audio_block block) override;
    void end_run() override;
    void post_readings();

    audio_meter meter_;
    bytes_ptr frequencies_;
    std::optional<double> centre_;
};

void meter_messages::take(audio_block block) {
    push_all(meter_, block, [this] { post_readings(); });
}

void meter_messages::end_run() {
    meter_.finish();
    post_readings();
    meter_.resume();
}

void meter_messages::post_readings() {
    while (meter_.next()) {
        const GstClockTime duration = time_of(meter_.end()) - time_of(meter_.start());
        const GstClockTime start = out_.rising_time(time_of(meter_.start()), duration);

        reading_message message("kfftmeter", out_.segment(), start, duration);
        message.set("channels", int(meter_.channels()));
        message.set("bands", int(meter_.frequencies().size()));
        message.set("levels", bytes_of(meter_.levels()));
        message.set("frequencies", frequencies_);
        if (centre_)
            message.set("center-freq", *centre_);
        message.set(meter_.figures());
        message.post(out_.element());
    }
}

}  // namespace

std::unique_ptr<stage> make_meter_messages(const stage_setup& setup, outlet& out) {
    return std::make_unique<meter_messages>(setup, out);
}

}  // namespace kfft::gst
