#include "gst/common/float_buffer.hpp"
#include "gst/common/frame_timer.hpp"
#include "gst/spectrum/picture_writer.hpp"
#include "gst/spectrum/spectrum_stages.hpp"
#include "options/resolve.hpp"
#include "render/video/video_painter.hpp"
#include "video/frame_analyser.hpp"

#include <utility>

namespace kfft::gst {
namespace {

/// Makes one buffer of each frame within the segment, with the frame's own times.
class video_stage : public stage {
public:
    void process(GstBuffer* input) final {
        if (GST_BUFFER_IS_DISCONT(input))
            drain();
        const GstClockTime time = GST_BUFFER_PTS(input);
        const GstClockTime duration = GST_BUFFER_DURATION(input);
        const bool is_hole = GST_BUFFER_FLAG_IS_SET(input, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(input) == 0;
        if (is_hole || !is_in_segment(time, duration) || (may_skip_ && out_.skips_late(time, duration)))
            return;

        buffer_ptr output = out_.acquire();
        if (!output)
            return;
        output =
            transform(mapped_frame(input, info_, GST_MAP_READ).luma(), timer_.advance(time, info_), std::move(output));
        gst_buffer_copy_into(output.get(), input, GST_BUFFER_COPY_TIMESTAMPS, 0, gsize(-1));
        out_.push(std::move(output));
    }

    void drain() final {
        forget_frames();
        timer_.reset();
        out_.mark_discont();
    }
    void flush() final { drain(); }

protected:
    video_stage(const stage_setup& setup, outlet& out, bool may_skip)
        : out_(out), info_(video_info_of(setup.input)), may_skip_(may_skip) {}

    [[nodiscard]] virtual buffer_ptr transform(const video_frame& frame, double elapsed, buffer_ptr output) = 0;
    virtual void forget_frames() = 0;

    outlet& out_;
    GstVideoInfo info_;

private:
    [[nodiscard]] bool is_in_segment(GstClockTime time, GstClockTime duration) const {
        const GstClockTime end = GST_CLOCK_TIME_IS_VALID(duration) ? time + duration : GST_CLOCK_TIME_NONE;
        return !GST_CLOCK_TIME_IS_VALID(time) ||
               gst_segment_clip(&out_.segment(), GST_FORMAT_TIME, time, end, nullptr, nullptr);
    }

    bool may_skip_;
    frame_timer timer_;
};

class video_numbers final : public video_stage {
public:
    video_numbers(const stage_setup& setup, outlet& out)
        : video_stage(setup, out, false), asked_(setup.settings.analysis),
          analyser_(within_limit(asked_, info_), format_of(info_)) {}

    bool adapt(const stage_setup& setup) override {
        const GstVideoInfo info = video_info_of(setup.input);
        return setup.settings.analysis == asked_ && gst_video_info_is_equal(&info, &info_);
    }

    [[nodiscard]] std::size_t buffer_size() const override {
        return analyser_.value_count(asked_.unit) * sizeof(float);
    }
    [[nodiscard]] std::string active_backend() const override { return analyser_.active_backend(); }
    [[nodiscard]] std::optional<std::string> take_warning() override { return analyser_.take_warning(); }

private:
    static const analysis_settings& within_limit(const analysis_settings& settings, const GstVideoInfo& info) {
        detail::require_frame_memory(settings, format_of(info), double{sizeof(float)} * info.width * info.height,
                                     "a buffer of numbers for ");
        return settings;
    }

    buffer_ptr transform(const video_frame& frame, double elapsed, buffer_ptr buffer) override {
        float_buffer output(std::move(buffer));
        analyser_.load(frame, elapsed);
        analyser_.read_numbers(asked_.unit, output.values().data());
        return output.release(analyser_.value_count(asked_.unit));
    }
    void forget_frames() override { analyser_.reset(); }

    analysis_settings asked_;
    detail::frame_analyser analyser_;
};

class video_pictures final : public video_stage {
public:
    video_pictures(const stage_setup& setup, outlet& out)
        : video_stage(setup, out, true), writer_(setup.output), painter_(painter_setup(setup, writer_)) {}

    bool adapt(const stage_setup& setup) override {
        picture_writer writer(setup.output);
        painter_.reconfigure(painter_setup(setup, writer));
        info_ = video_info_of(setup.input);
        writer_ = std::move(writer);
        return true;
    }

    [[nodiscard]] std::size_t buffer_size() const override { return writer_.info().size; }
    [[nodiscard]] std::string active_backend() const override { return painter_.active_backend(); }
    [[nodiscard]] std::optional<std::string> take_warning() override { return painter_.take_warning(); }

private:
    static render::video_painter::setup painter_setup(const stage_setup& setup, const picture_writer& writer) {
        return {setup.settings.analysis, setup.settings.picture, format_of(video_info_of(setup.input)),
                writer.format()};
    }

    buffer_ptr transform(const video_frame& frame, double elapsed, buffer_ptr output) override {
        writer_.write(output.get(), [&](render::canvas canvas) { painter_.paint(frame, elapsed, canvas); });
        return output;
    }
    void forget_frames() override { painter_.reset(); }

    picture_writer writer_;
    render::video_painter painter_;
};

}  // namespace

std::unique_ptr<stage> make_video_numbers(const stage_setup& setup, outlet& out) {
    return std::make_unique<video_numbers>(setup, out);
}

std::unique_ptr<stage> make_video_pictures(const stage_setup& setup, outlet& out) {
    return std::make_unique<video_pictures>(setup, out);
}

}  // namespace kfft::gst
