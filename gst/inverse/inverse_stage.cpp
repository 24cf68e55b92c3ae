#include "gst/inverse/inverse_stage.hpp"

#include "fft/errors.hpp"
#include "gst/common/audio_format.hpp"
#include "gst/common/audio_runs.hpp"
#include "gst/common/float_buffer.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/common/video_format.hpp"

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

constexpr std::size_t longest_output = 16384;

class mapped_bytes {
public:
    explicit mapped_bytes(GstBuffer* buffer) : buffer_(buffer) {
        if (!gst_buffer_map(buffer, &map_, GST_MAP_READ))
            throw detail::data_error("an input buffer cannot be mapped for reading");
    }
    ~mapped_bytes() { gst_buffer_unmap(buffer_, &map_); }
    mapped_bytes(const mapped_bytes&) = delete;
    mapped_bytes& operator=(const mapped_bytes&) = delete;

    [[nodiscard]] std::span<const std::byte> get() const { return std::as_bytes(std::span(map_.data, map_.size)); }

private:
    GstBuffer* buffer_;
    GstMapInfo map_{};
};

error truncation(const char* what, std::size_t rest, std::size_t frame) {
    return detail::data_error(std::string(what) + " is truncated: its last frame has " + std::to_string(rest) +
                              " bytes, and the caps call for " + std::to_string(frame));
}

class audio_inverse final : public inverse_stage {
public:
    audio_inverse(const numbers_origin& origin, outlet& out)
        : inverse_stage(out), format_(format_of(audio_info_of(origin.output.get()))),
          synthesiser_(origin.analysis, format_), layout_(synthesiser_.layout()),
          output_length_(std::min(longest_output, layout_.hop_size * origin.analysis.frames_per_buffer)),
          padded_(origin.analysis.padding != padding::none) {}

    detail::inverse_transform& transform() override { return synthesiser_.transform(); }
    std::size_t buffer_size() const override { return output_length_ * format_.channels * sizeof(float); }
    GstClockTime latency() const override { return duration_of(layout_.lead + layout_.first_centre); }
    std::optional<std::string> take_warning() override { return synthesiser_.take_warning(); }

private:
    std::size_t frame_bytes() const override { return synthesiser_.frame_bytes(); }

    [[nodiscard]] GstClockTime duration_of(std::uint64_t samples) const {
        return gst_util_uint64_scale(samples, GST_SECOND, format_.rate);
    }
    [[nodiscard]] std::uint64_t next_centre() const {
        return layout_.first_centre + synthesiser_.frames() * layout_.hop_size;
    }

    [[nodiscard]] bool breaks_run(const GstBuffer* input) const {
        const GstClockTime time = GST_BUFFER_PTS(input);
        const GstClockTime due = anchor_ + duration_of(next_centre());
        const bool skips_frames = GST_BUFFER_OFFSET_IS_VALID(input) && next_offset_ != GST_BUFFER_OFFSET_NONE &&
                                  GST_BUFFER_OFFSET(input) != next_offset_;
        return skips_frames || std::max(time, due) - std::min(time, due) > jitter;
    }

    void take_times(const GstBuffer* input, std::size_t frames) override {
        if (synthesiser_.frames() != 0 && breaks_run(input))
            drain();
        if (synthesiser_.frames() == 0)
            anchor_ = GST_BUFFER_PTS(input) - std::min(GST_BUFFER_PTS(input), duration_of(layout_.first_centre));
        next_offset_ = GST_BUFFER_OFFSET_END(input);

        // A run's last buffer lasts until the samples end. Some elements drop its marker, but keep that duration.
        length_.reset();
        if (padded_ && GST_BUFFER_DURATION_IS_VALID(input))
            length_ = next_centre() + std::min<std::uint64_t>(gst_util_uint64_scale_round(GST_BUFFER_DURATION(input),
                                                                                          format_.rate, GST_SECOND),
                                                              (frames + 1) * layout_.hop_size);
        is_last_ = length_ && GST_BUFFER_FLAG_IS_SET(input, GST_BUFFER_FLAG_MARKER);
        if (is_last_)
            synthesiser_.set_length(*length_);
    }

    void take_frame(const std::byte* frame) override {
        if (!GST_CLOCK_TIME_IS_VALID(anchor_))
            anchor_ = default_start();
        // Frames beyond the stated end show that it was none.
        if (length_ && next_centre() > *length_)
            length_.reset();
        synthesiser_.add(frame);
        collect();
    }

    void end_buffer() override {
        if (is_last_)
            drain();
        send();
    }

    void end_run() override {
        if (length_)
            synthesiser_.set_length(*length_);
        synthesiser_.finish();
        if (synthesiser_.frames() != 0)
            collect();
        send();
    }

    void collect() {
        do {
            if (!pending_)
                pending_.emplace(out_.acquire());
            held_ += synthesiser_.read(
                pending_->values().first(output_length_ * format_.channels).subspan(held_ * format_.channels));
        } while (held_ == output_length_ && send());
    }

    bool send() {
        if (held_ == 0)
            return false;
        buffer_ptr buffer = pending_->release(held_ * format_.channels);
        pending_.reset();
        GST_BUFFER_PTS(buffer.get()) = anchor_ + duration_of(sent_);
        GST_BUFFER_OFFSET(buffer.get()) = sent_;
        sent_ += std::exchange(held_, 0);
        expected_ = anchor_ + duration_of(sent_);
        GST_BUFFER_DURATION(buffer.get()) = expected_ - GST_BUFFER_PTS(buffer.get());
        GST_BUFFER_OFFSET_END(buffer.get()) = sent_;
        out_.push(std::move(buffer));
        return true;
    }

    void forget_run() override {
        synthesiser_.reset();
        pending_.reset();
        length_.reset();
        is_last_ = false;
        anchor_ = GST_CLOCK_TIME_NONE;
        next_offset_ = GST_BUFFER_OFFSET_NONE;
        sent_ = held_ = 0;
    }

    audio_format format_;
    detail::audio_synthesiser synthesiser_;
    detail::framing layout_;
    std::size_t output_length_;
    bool padded_;

    /// The time of the run's first sample.
    GstClockTime anchor_ = GST_CLOCK_TIME_NONE;
    guint64 next_offset_ = GST_BUFFER_OFFSET_NONE;
    /// The run's length, should it end with the latest buffer.
    std::optional<std::uint64_t> length_;
    bool is_last_ = false;
    std::optional<float_buffer> pending_;
    std::uint64_t sent_ = 0;
    std::size_t held_ = 0;
};

class video_inverse final : public inverse_stage {
public:
    video_inverse(const numbers_origin& origin, outlet& out)
        : inverse_stage(out), info_(video_info_of(origin.output.get())),
          synthesiser_(origin.analysis, info_.width, info_.height) {}

    detail::inverse_transform& transform() override { return synthesiser_.transform(); }
    std::size_t buffer_size() const override { return info_.size; }

private:
    std::size_t frame_bytes() const override { return synthesiser_.frame_bytes(); }

    void take_times(const GstBuffer* input, std::size_t frames) override {
        anchor_ = GST_BUFFER_PTS(input);
        sent_ = 0;
        stated_duration_.reset();
        if (frames == 1)
            stated_duration_ = GST_BUFFER_DURATION(input);
    }

    /// With a frame rate of 0, only the frame at the anchor has a time.
    [[nodiscard]] GstClockTime time_of(std::uint64_t frame) const {
        if (info_.fps_n == 0)
            return frame == 0 ? anchor_ : GST_CLOCK_TIME_NONE;
        return anchor_ + gst_util_uint64_scale(frame, GST_SECOND * info_.fps_d, info_.fps_n);
    }

    void take_frame(const std::byte* frame) override {
        buffer_ptr buffer = out_.acquire();
        {
            mapped_frame picture(buffer.get(), info_, GST_MAP_WRITE);
            synthesiser_.run(frame, static_cast<std::uint8_t*>(picture.get()->data[0]), picture.get()->info.stride[0],
                             info_.finfo->pixel_stride[0]);
        }
        if (!GST_CLOCK_TIME_IS_VALID(anchor_))
            anchor_ = default_start();
        const GstClockTime time = time_of(sent_);
        expected_ = time_of(++sent_);
        GST_BUFFER_PTS(buffer.get()) = time;
        GST_BUFFER_DURATION(buffer.get()) = std::exchange(stated_duration_, std::nullopt)
                                                .value_or(info_.fps_n == 0 ? GST_CLOCK_TIME_NONE : expected_ - time);
        out_.push(std::move(buffer));
    }

    void forget_run() override {
        anchor_ = GST_CLOCK_TIME_NONE;
        sent_ = 0;
        stated_duration_.reset();
    }

    GstVideoInfo info_;
    detail::frame_synthesiser synthesiser_;
    GstClockTime anchor_ = GST_CLOCK_TIME_NONE;
    std::uint64_t sent_ = 0;
    std::optional<GstClockTime> stated_duration_;
};

}  // namespace

std::unique_ptr<inverse_stage> inverse_stage::make(const numbers_origin& origin, outlet& out) {
    if (has_media_type(origin.output.get(), "audio/x-raw"))
        return std::make_unique<audio_inverse>(origin, out);
    return std::make_unique<video_inverse>(origin, out);
}

void inverse_stage::process(GstBuffer* input, bool is_timed) {
    if (GST_BUFFER_IS_DISCONT(input) || (is_timed && !partial_.empty()))
        drain();
    const mapped_bytes mapped(input);
    const std::size_t size = mapped.get().size();
    if (is_timed && size % frame_bytes() != 0)
        throw truncation("a buffer", size % frame_bytes(), frame_bytes());
    if (is_timed && size != 0)
        take_times(input, size / frame_bytes());
    take_bytes(mapped.get());
    end_buffer();
}

void inverse_stage::take_bytes(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const auto piece = bytes.first(std::min(bytes.size(), frame_bytes() - partial_.size()));
        bytes = bytes.subspan(piece.size());
        if (piece.size() == frame_bytes()) {
            take_frame(piece.data());
            continue;
        }
        partial_.reserve(frame_bytes());
        partial_.insert(partial_.end(), piece.begin(), piece.end());
        if (partial_.size() == frame_bytes()) {
            take_frame(partial_.data());
            partial_.clear();
        }
    }
}

void inverse_stage::drain() {
    const std::size_t rest = partial_.size();
    end_run();
    flush();
    if (rest != 0)
        throw truncation("the stream", rest, frame_bytes());
}

void inverse_stage::flush() {
    partial_.clear();
    forget_run();
    out_.mark_discont();
}

GstClockTime inverse_stage::default_start() const {
    return GST_CLOCK_TIME_IS_VALID(expected_) ? expected_ : out_.segment().start;
}

}  // namespace kfft::gst
