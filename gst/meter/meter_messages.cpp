#include "gst/meter/meter_messages.hpp"

#include "gst/common/audio_stage.hpp"
#include "gst/common/fallible_memory.hpp"

#include <kfft/audio_meter.hpp>

#include <algorithm>

namespace kfft::gst {
namespace {

class meter_messages final : public audio_stage {
public:
    meter_messages(const stage_setup& setup, outlet& out)
        : audio_stage(setup, out), meter_(setup.options, format_of(runs_.info())), frequencies_(frequency_bytes()) {
        meter_.stop_when(out.interruption());
    }

    bool adapt(const stage_setup& setup) override {
        const GstAudioInfo info = audio_info_of(setup.input);
        if (has_same_input(setup) && meter_.adapt(setup.options, format_of(info)))
            return true;
        // A new stage would lose the leq.
        drain();
        meter_.reconfigure(setup.options, format_of(info));
        runs_.set_format(info);
        frequencies_ = frequency_bytes();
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
    [[nodiscard]] std::optional<std::string> take_warning() override { return meter_.take_warning(); }

private:
    [[nodiscard]] bytes_ptr frequency_bytes() const {
        return bytes_of(std::vector<float>(meter_.frequencies().begin(), meter_.frequencies().end()));
    }

    void take(audio_block block) override;
    void end_run() override;
    void post_readings();

    audio_meter meter_;
    bytes_ptr frequencies_;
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
        const GstClockTime duration = runs_.time_of(meter_.end()) - runs_.time_of(meter_.start());
        const GstClockTime start = out_.rising_time(runs_.time_of(meter_.start()), duration);
        const GstClockTime inside = std::min(start, out_.segment().stop);

        const bytes_ptr levels = bytes_of(meter_.levels());
        GstStructure* fields = gst_structure_new_empty("kfftmeter");
        const auto set = [fields](const char* name, GType type, auto value) {
            gst_structure_set(fields, name, type, value, nullptr);
        };
        set("timestamp", G_TYPE_UINT64, start);
        set("stream-time", G_TYPE_UINT64, gst_segment_to_stream_time(&out_.segment(), GST_FORMAT_TIME, inside));
        set("running-time", G_TYPE_UINT64, gst_segment_to_running_time(&out_.segment(), GST_FORMAT_TIME, inside));
        set("duration", G_TYPE_UINT64, duration);
        set("channels", G_TYPE_INT, int(meter_.channels()));
        set("bands", G_TYPE_INT, int(meter_.frequencies().size()));
        set("levels", G_TYPE_BYTES, levels.get());
        set("frequencies", G_TYPE_BYTES, frequencies_.get());
        set("level", G_TYPE_DOUBLE, meter_.level());
        set("leq", G_TYPE_DOUBLE, meter_.leq());
        set("peak-frequency", G_TYPE_DOUBLE, meter_.peak_frequency());
        set("peak-level", G_TYPE_DOUBLE, meter_.peak_level());
        set("centroid", G_TYPE_DOUBLE, meter_.centroid());
        set("flatness", G_TYPE_DOUBLE, meter_.flatness());
        set("rolloff", G_TYPE_DOUBLE, meter_.rolloff());
        set("flux", G_TYPE_DOUBLE, meter_.flux());
        gst_element_post_message(out_.element(), gst_message_new_element(GST_OBJECT(out_.element()), fields));
    }
}

}  // namespace

std::unique_ptr<stage> make_meter_messages(const stage_setup& setup, outlet& out) {
    return std::make_unique<meter_messages>(setup, out);
}

}  // namespace kfft::gst
