#include "gst/common/audio_stage.hpp"
#include "gst/spectrum/picture_writer.hpp"
#include "gst/spectrum/reversed_pictures.hpp"
#include "gst/spectrum/spectrum_stages.hpp"
#include "render/audio/audio_painter.hpp"
#include "render/chart/views.hpp"

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

/// An overview shows a longer hole in the stream at this length, so that a wild timestamp cannot stall it.
constexpr double longest_overview_gap = 600;

double seconds(GstClockTime time) {
    return static_cast<double>(time) / GST_SECOND;
}

render::audio_painter::setup painter_setup(const element_settings& settings, const GstAudioInfo& info,
                                           const picture_writer& writer, const detail::checkpoint& checkpoint) {
    analysis_settings analysis = settings.analysis;
    // These shape buffers of numbers; a picture is always in decibels.
    const analysis_settings plain;
    analysis.frames_per_buffer = plain.frames_per_buffer;
    analysis.log_kind = plain.log_kind;
    analysis.log_floor = plain.log_floor;
    analysis.log_scale = plain.log_scale;
    analysis.log_offset = plain.log_offset;
    return {analysis, settings.picture, format_of(info), channel_names_of(info), writer.format(), checkpoint};
}

/// Paints at the negotiated frame rate. A picture shows the sound up to its own end, so that how the input is cut into
/// buffers changes nothing. An overview, or a frame rate of 0/1, gives one picture at the end of the stream.
class audio_pictures final : public audio_stage {
public:
    audio_pictures(const stage_setup& setup, outlet& out)
        : audio_stage(setup, out), writer_(setup.output), picture_(setup.settings.picture),
          painter_(painter_setup(setup.settings, runs_.info(), writer_, checkpoint_)) {}

    bool adapt(const stage_setup& setup) override {
        reversed_.push_all(out_);
        picture_writer writer(setup.output);
        const GstAudioInfo info = audio_info_of(setup.input);
        if (!gst_audio_info_is_equal(&info, &runs_.info()))
            runs_.set_format(info);
        painter_.reconfigure(painter_setup(setup.settings, info, writer, checkpoint_));

        const bool was_still = is_still();
        if (was_still || writer.info().fps_n != writer_.info().fps_n || writer.info().fps_d != writer_.info().fps_d) {
            origin_ = was_still ? runs_.duration_of(samples_) : start_of(index_);
            index_ = 0;
        }
        writer_ = std::move(writer);
        picture_ = setup.settings.picture;
        return true;
    }

    void end() override {
        drain();
        if (is_still() && GST_CLOCK_TIME_IS_VALID(first_time_)) {
            const GstClockTime start = std::max(first_time_, out_.segment().start);
            send(start, std::max(last_time_, start) - start);
            first_time_ = GST_CLOCK_TIME_NONE;
        }
    }

    void flush() override {
        runs_.flush();
        reversed_ = {};
        first_time_ = GST_CLOCK_TIME_NONE;
        samples_ = 0;
    }

    [[nodiscard]] std::size_t buffer_size() const override { return writer_.info().size; }
    [[nodiscard]] GstClockTime latency() const override {
        return is_still() ? 0 : start_of(1) - start_of(0) + runs_.duration_of(painter_.lookahead());
    }
    [[nodiscard]] std::vector<double> frequencies() const override { return painter_.frequencies(); }
    [[nodiscard]] std::string active_backend() const override { return painter_.active_backend(); }
    [[nodiscard]] std::optional<std::string> take_warning() override {
        if (passed_over_ && !std::exchange(told_of_reverse_, true))
            return "view=overview leaves out what is played in reverse";
        return painter_.take_warning();
    }

private:
    [[nodiscard]] bool is_overview() const { return render::row_of(picture_.view).keeps_everything; }
    [[nodiscard]] bool is_still() const { return is_overview() || writer_.info().fps_n == 0; }

    /// From the start of the run.
    [[nodiscard]] GstClockTime start_of(std::uint64_t picture) const {
        return origin_ + gst_util_uint64_scale(picture, GST_SECOND * writer_.info().fps_d, writer_.info().fps_n);
    }

    void begin_run() override {
        // Its runs would come last first, and an overview grows only at its end.
        passed_over_ = is_overview() && out_.segment().rate < 0;
        if (passed_over_)
            return;
        const GstClockTime stream_time = gst_segment_to_stream_time(&out_.segment(), GST_FORMAT_TIME, runs_.time_of(0));
        const double start = GST_CLOCK_TIME_IS_VALID(stream_time) ? seconds(stream_time) : 0;
        const double gap = start - shown_until_;
        if (!GST_CLOCK_TIME_IS_VALID(first_time_) || (!is_overview() && gap > picture_.span)) {
            painter_.reset(start);
            first_time_ = runs_.time_of(0);
        } else if (gap > 0.001) {
            // Silence in the hole keeps the time axis true.
            painter_.push({.length = std::size_t(std::min(gap, longest_overview_gap) * runs_.info().rate)});
            painter_.finish();
        }
        shown_until_ = start;
        origin_ = index_ = samples_ = 0;
        out_.mark_discont();
    }

    void take(audio_block block) override {
        while (!passed_over_ && out_.is_open()) {
            const std::uint64_t due =
                is_still() ? G_MAXUINT64
                           : gst_util_uint64_scale_int_ceil(start_of(index_ + 1), runs_.info().rate, GST_SECOND) +
                                 painter_.lookahead();
            if (samples_ >= due) {
                send_next(start_of(index_ + 1));
            } else if (block.length != 0) {
                const std::size_t length = std::min<std::uint64_t>(block.length, due - samples_);
                painter_.push({block.planes, block.offset, length});
                block.offset += length;
                block.length -= length;
                samples_ += length;
            } else {
                return;
            }
        }
    }

    void end_run() override {
        if (passed_over_)
            return;
        painter_.finish();
        const GstClockTime length = runs_.duration_of(samples_);
        shown_until_ += seconds(length);
        last_time_ = runs_.time_of(samples_);
        while (!is_still() && start_of(index_) < length && out_.is_open())
            send_next(std::min(start_of(index_ + 1), length));
        reversed_.push_all(out_);
    }

    void send_next(GstClockTime end) {
        const GstClockTime start = start_of(index_++);
        const GstClockTime time = runs_.time_of(0) + start;
        if (out_.skips_late(time, end - start))
            return;
        if (out_.segment().rate > 0)
            send(time, end - start);
        else if (GstBuffer* held = reversed_.add(buffer_size(), out_.within_segment(time), end - start))
            paint(held);
    }

    void paint(GstBuffer* buffer) {
        writer_.write(buffer, [&](render::canvas canvas) { painter_.paint(canvas); });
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
    render::picture_settings picture_;
    render::audio_painter painter_;
    reversed_pictures reversed_;

    // In this run: samples painted, when the present frame rate began, and the next picture since then.
    std::uint64_t samples_ = 0;
    GstClockTime origin_ = 0;
    std::uint64_t index_ = 0;
    // The timestamps of what the painter holds; the first is none if it has to start afresh.
    GstClockTime first_time_ = GST_CLOCK_TIME_NONE;
    GstClockTime last_time_ = 0;
    /// The stream time in seconds at which the last run ended.
    double shown_until_ = 0;
    /// Whether this run is left out.
    bool passed_over_ = false;
    bool told_of_reverse_ = false;
};

}  // namespace

std::unique_ptr<stage> make_audio_pictures(const stage_setup& setup, outlet& out) {
    return std::make_unique<audio_pictures>(setup, out);
}

}  // namespace kfft::gst
