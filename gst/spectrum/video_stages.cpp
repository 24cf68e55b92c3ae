#include "gst/common/float_buffer.hpp"
#include "gst/common/frame_timer.hpp"
#include "gst/spectrum/picture_writer.hpp"
#include "gst/spectrum/spectrum_stages.hpp"
#include "video/settings.hpp"

#include <kfft/video_painter.hpp>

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

class numbers_stage final : public video_stage {
public:
    numbers_stage(const stage_setup& setup, outlet& out)
        : video_stage(setup, out, false), analyser_(within_limit(setup.settings.options, info_), format_of(info_)) {}

    bool adapt(const stage_setup& setup) override {
        const GstVideoInfo info = video_info_of(setup.input);
        if (!gst_video_info_is_equal(&info, &info_))
            return false;
        analyser_.reconfigure(within_limit(setup.settings.options, info), format_of(info));
        return true;
    }

    [[nodiscard]] std::size_t buffer_size() const override {
        return analyser_.result_rows() * analyser_.result_row_bytes();
    }
    [[nodiscard]] std::string active_backend() const override { return analyser_.active_backend(); }
    [[nodiscard]] std::optional<std::string> take_warning() override { return analyser_.take_warning(); }

private:
    static const option_set& within_limit(const option_set& settings, const GstVideoInfo& info) {
        detail::video::check_memory(detail::video::settings::of(settings), format_of(info),
                                    double{sizeof(float)} * info.width * info.height, "a buffer of numbers for ");
        return settings;
    }

    buffer_ptr transform(const video_frame& frame, double elapsed, buffer_ptr buffer) override {
        float_buffer output(std::move(buffer));
        analyser_.process(frame, {output.values().data()}, elapsed);
        return output.release(buffer_size() / sizeof(float));
    }
    void forget_frames() override { analyser_.reset(); }

    video_numbers analyser_;
};

class video_pictures final : public video_stage {
public:
    video_pictures(const stage_setup& setup, outlet& out)
        : video_stage(setup, out, true), writer_(setup.output),
          painter_(setup.settings.options, format_of(info_), spec_of(writer_)) {}

    bool adapt(const stage_setup& setup) override {
        picture_writer writer(setup.output);
        painter_.reconfigure(setup.settings.options, format_of(video_info_of(setup.input)), spec_of(writer));
        info_ = video_info_of(setup.input);
        writer_ = std::move(writer);
        return true;
    }

    [[nodiscard]] std::size_t buffer_size() const override { return writer_.info().size; }
    [[nodiscard]] std::string active_backend() const override { return painter_.active_backend(); }
    [[nodiscard]] std::optional<std::string> take_warning() override { return painter_.take_warning(); }

private:
    static picture_spec spec_of(const picture_writer& writer) {
        const render::picture_format& format = writer.format();
        return picture_spec(format.width, format.height, format.order).set_converted(format.is_converted);
    }

    buffer_ptr transform(const video_frame& frame, double elapsed, buffer_ptr output) override {
        writer_.write(output.get(), [&](render::canvas canvas) { painter_.paint(frame, canvas, elapsed); });
        return output;
    }
    void forget_frames() override { painter_.reset(); }

    picture_writer writer_;
    video_painter painter_;
};

}  // namespace

std::unique_ptr<stage> make_video_numbers(const stage_setup& setup, outlet& out) {
    return std::make_unique<numbers_stage>(setup, out);
}

std::unique_ptr<stage> make_video_pictures(const stage_setup& setup, outlet& out) {
    return std::make_unique<video_pictures>(setup, out);
}

}  // namespace kfft::gst
