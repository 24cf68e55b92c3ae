// The two kinds of video_stage: numbers and pictures.
#include "gst/common/numbers_caps.hpp"
#include "gst/spectrum/picture_writer.hpp"
#include "gst/spectrum/spectrum_stages.hpp"
#include "gst/spectrum/video_stage.hpp"

#include <kfft/pixels.hpp>
#include <kfft/video_painter.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace kfft::gst {
namespace {

class numbers_stage final : public video_stage {
public:
    numbers_stage(const stage_setup& setup, outlet& out)
        : video_stage(setup, out, false), resolved_(resolved_for(current())),
          numbers_(std::make_shared<video_numbers>(current().options, format_of(current().input), current().context())),
          order_(order_for(current())) {
        start(numbers_);
    }

    [[nodiscard]] std::size_t buffer_size() const override {
        return numbers_->result_rows() * numbers_->result_row_bytes();
    }

private:
    static option_set resolved_for(const plan& wanted) {
        return video_numbers::resolve(wanted.options, format_of(wanted.input));
    }

    static tensor_order order_for(const plan& wanted) {
        return {tensor_sizes_of(wanted.input, wanted.options), wanted.output.get()};
    }

    void reconfigure(const plan& next) override {
        tensor_order order = order_for(next);
        const option_set resolved = resolved_for(next);
        numbers_->reconfigure(next.options, format_of(next.input), next.context());
        order_ = std::move(order);
        if (std::exchange(resolved_, resolved) != resolved || !gst_video_info_is_equal(&current().input, &next.input))
            out_.mark_discont();
    }

    video_target open(result& output, bool) override {
        return {output.numbers.emplace(std::move(output.buffer)).values().data()};
    }

    void complete(result& output) override {
        if (output.numbers)
            order_.apply(output.numbers->values());
    }

    option_set resolved_;
    std::shared_ptr<video_numbers> numbers_;
    tensor_order order_;
};

class pictures_stage final : public video_stage {
public:
    pictures_stage(const stage_setup& setup, outlet& out)
        : video_stage(setup, out, true), writer_(setup.output),
          painter_(std::make_shared<video_painter>(current().options, format_of(current().input), writer_.spec(),
                                                   current().context())) {
        start(painter_);
    }

    [[nodiscard]] std::size_t buffer_size() const override { return writer_.info().size; }

    void end() override {
        drain();
        const auto whole = std::exchange(gathered_, std::nullopt);
        buffer_ptr buffer = whole && painter_->shows_whole_stream() ? out_.acquire() : nullptr;
        if (!whole || !buffer)
            return;
        writer_.write(buffer.get(), [&](canvas picture) { out_.note_picture(painter_->paint_whole_stream(picture)); });
        const GstClockTime start = std::max<GstClockTime>(whole->start, out_.segment().start);
        GST_BUFFER_PTS(buffer.get()) = out_.within_segment(start);
        GST_BUFFER_DURATION(buffer.get()) = std::max(whole->end, start) - start;
        out_.push(std::move(buffer));
    }

    void flush() override {
        video_stage::flush();
        gathered_.reset();
    }

private:
    /// The frames that a view of the whole stream holds: their timestamps, and the stream time of the last.
    struct stretch {
        GstClockTime start;
        GstClockTime end;
        GstClockTime last_position;
    };

    double gather(const GstBuffer* frame) override {
        const GstSegment& segment = out_.segment();
        const GstVideoInfo& info = current().input;
        const GstClockTime usual =
            gst_util_uint64_scale_int(GST_SECOND, info.fps_n > 0 ? info.fps_d : 1, info.fps_n > 0 ? info.fps_n : 30);
        const GstClockTime duration = GST_BUFFER_DURATION_IS_VALID(frame) ? frame->duration : usual;
        const GstClockTime expected = gathered_ ? gathered_->end : segment.start;
        const GstClockTime start = GST_BUFFER_PTS_IS_VALID(frame) ? frame->pts : expected;
        const GstClockTime position =
            gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, std::max<GstClockTime>(start, segment.start));
        const bool has_position = GST_CLOCK_TIME_IS_VALID(position);
        if (!gathered_) {
            painter_->restart(has_position ? seconds_of(position) : 0);
            gathered_ = {start, start, position};
        }
        gathered_->end = start + duration;
        // Where time steps back, the picture goes on.
        const GstClockTime before = std::exchange(gathered_->last_position, position);
        return seconds_of(has_position && position > before ? position - before : duration);
    }

    static double seconds_of(GstClockTime time) { return static_cast<double>(time) / GST_SECOND; }

    void reconfigure(const plan& next) override {
        picture_writer writer(next.output.get());
        painter_->reconfigure(next.options, format_of(next.input), writer.spec(), next.context());
        // The painter goes on gathering behind a live view, by the times that such a view is given.
        if (gathered_ && !painter_->shows_whole_stream())
            gathered_->last_position = GST_CLOCK_TIME_NONE;
        if (!gst_caps_is_equal(next.output.get(), current().output.get()))
            writer_ = std::move(writer);
    }

    video_target open(result& output, bool in_place) override {
        GstBuffer* buffer = output.buffer.get();
        const GstMapFlags access = in_place ? cuda_place::device_access(buffer, GST_MAP_WRITE) : GST_MAP_WRITE;
        const GstVideoFrame& frame = *output.picture.emplace(buffer, writer_.info(), access).get();
        if (in_place)
            return {frame.data[0], std::size_t(frame.info.stride[0]), memory_place::cuda};
        if (const canvas direct = writer_.canvas_in(frame); direct.pixels != nullptr)
            return {direct.pixels, direct.stride * sizeof *direct.pixels};
        output.converter = picture_writer::converter_to(frame);
        output.is_staged = !output.converter;
        return {.first = staging_of(output), .taker = output.converter ? &output.converter : nullptr};
    }

    void complete(result& output) override {
        if (output.buffer)
            out_.note_picture(painter_->map());
        if (std::exchange(output.is_staged, false))
            writer_.convert(static_cast<std::uint32_t*>(output.staging.get()), *output.picture->get());
    }

    void* staging_of(result& output) const {
        const std::size_t bytes = painter_->result_rows() * painter_->result_row_bytes();
        if (output.staging && output.staging_bytes == bytes)
            return output.staging.get();
        const pinned_allocator pin = painter_->pinned_memory();
        output.staging = pin ? pin(bytes) : nullptr;
        if (!output.staging)
            output.staging = allocate_pixels(bytes);
        output.staging_bytes = bytes;
        return output.staging.get();
    }

    picture_writer writer_;
    std::shared_ptr<video_painter> painter_;
    std::optional<stretch> gathered_;
};

}  // namespace

std::unique_ptr<stage> make_video_numbers(const stage_setup& setup, outlet& out) {
    return std::make_unique<numbers_stage>(setup, out);
}

std::unique_ptr<stage> make_video_pictures(const stage_setup& setup, outlet& out) {
    return std::make_unique<pictures_stage>(setup, out);
}

}  // namespace kfft::gst
