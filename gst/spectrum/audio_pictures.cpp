#include "gst/common/audio_stage.hpp"
#include "gst/spectrum/picture_writer.hpp"
#include "gst/spectrum/reversed_pictures.hpp"
#include "gst/spectrum/spectrum_stages.hpp"

#include <kfft/audio_painter.hpp>

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

double seconds(GstClockTime time) {
    return static_cast<double>(time) / GST_SECOND;
}

picture_spec spec_of(const picture_writer& writer, const GstAudioInfo& info) {
    return writer.spec()
        .set_frame_rate(writer.info().fps_n, writer.info().fps_d)
        .set_channel_names(channel_names_of(std::span(info.position, info.channels)));
}

/// Pushes each picture that falls due. An overview, or a frame rate of 0/1, gives one at the end of the stream.
class audio_pictures final : public audio_stage {
public:
    audio_pictures(const stage_setup& setup, outlet& out)
        : audio_stage(setup, out), writer_(setup.output),
          painter_(setup.options, format_of(runs_.info()), spec_of(writer_, runs_.info())) {
        warnings = painter_.warnings();
        painter_.stop_when(out.interruption());
    }

    bool adapt(const stage_setup& setup) override {
        reversed_.push_all(out_);
        picture_writer writer(setup.output);
        const GstAudioInfo info = audio_info_of(setup.input);
        if (!has_same_input(setup))
            runs_.set_format(info);
        painter_.reconfigure(setup.options, format_of(info), spec_of(writer, info));
        writer_ = std::move(writer);
        return true;
    }

    void end() override {
        drain();
        if (!painter_.is_paced() && GST_CLOCK_TIME_IS_VALID(first_time_)) {
            const GstClockTime start = std::max(first_time_, out_.segment().start);
            send(start, std::max(last_time_, start) - start);
            first_time_ = GST_CLOCK_TIME_NONE;
        }
    }

    void flush() override {
        runs_.flush();
        reversed_ = {};
        first_time_ = GST_CLOCK_TIME_NONE;
    }

    [[nodiscard]] std::size_t buffer_size() const override { return writer_.info().size; }
    [[nodiscard]] GstClockTime latency() const override { return painter_.latency().count(); }
    [[nodiscard]] std::vector<double> frequencies() const override { return painter_.frequencies(); }
    [[nodiscard]] std::string active_backend() const override { return painter_.active_backend(); }

private:
    void begin_run() override {
        // Its runs would come last first, and an overview grows only at its end.
        passed_over_ = painter_.shows_whole_stream() && out_.segment().rate < 0;
        if (passed_over_)
            return out_.warn_once(
                "a view of the whole stream, such as view=overview, leaves out what is played in reverse");
        const GstClockTime stream_time = gst_segment_to_stream_time(&out_.segment(), GST_FORMAT_TIME, runs_.time_of(0));
        const double start = GST_CLOCK_TIME_IS_VALID(stream_time) ? seconds(stream_time) : 0;
        if (GST_CLOCK_TIME_IS_VALID(first_time_))
            painter_.resume_at(start);
        else
            painter_.reset(start);
        if (painter_.is_empty())
            first_time_ = runs_.time_of(0);
        out_.mark_discont();
    }

    void take(audio_block block) override {
        if (!passed_over_)
            push_all(painter_, block, [this] { send_due_pictures(); });
    }

    void end_run() override {
        if (passed_over_)
            return;
        painter_.finish();
        last_time_ = runs_.time_of(runs_.length());
        send_due_pictures();
        reversed_.push_all(out_);
    }

    void send_due_pictures() {
        while (out_.is_open() && painter_.next()) {
            const GstClockTime time = runs_.time_of(0) + painter_.start().count();
            const GstClockTime duration = (painter_.end() - painter_.start()).count();
            if (out_.skips_late(time, duration))
                continue;
            if (out_.segment().rate > 0)
                send(time, duration);
            else if (GstBuffer* held = reversed_.add(buffer_size(), out_.within_segment(time), duration))
                paint(held);
        }
    }

    void paint(GstBuffer* buffer) {
        writer_.write(buffer, [&](canvas picture) { painter_.paint(picture); });
        out_.note_picture(painter_.map());
    }

    void send(GstClockTime time, GstClockTime duration) {
        buffer_ptr buffer = out_.acquire();
        if (!buffer)
            return;
        paint(buffer.get());
        GST_BUFFER_PTS(buffer.get()) = out_.rising_time(time, duration);
        GST_BUFFER_DURATION(buffer.get()) = duration;
        out_.push(std::move(buffer));
    }

    picture_writer writer_;
    audio_painter painter_;
    reversed_pictures reversed_;

    // The timestamps of what the painter holds; the first is none if it has to start afresh.
    GstClockTime first_time_ = GST_CLOCK_TIME_NONE;
    GstClockTime last_time_ = 0;
    /// Whether this run is left out.
    bool passed_over_ = false;
};

}  // namespace

std::unique_ptr<stage> make_audio_pictures(const stage_setup& setup, outlet& out) {
    return std::make_unique<audio_pictures>(setup, out);
}

}  // namespace kfft::gst
