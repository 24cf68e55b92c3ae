#include "gst/inverse/inverse_stage.hpp"

#include "gst/common/audio_format.hpp"
#include "gst/common/fallible_memory.hpp"
#include "gst/common/float_buffer.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/common/timestamp_judge.hpp"
#include "gst/common/video_format.hpp"
#include "gst/inverse/inverse_caps.hpp"

#include <kfft/audio_inverse.hpp>
#include <kfft/error.hpp>
#include <kfft/video_inverse.hpp>

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

constexpr std::size_t longest_output = 16384;
/// Of a run in reverse. A longer one goes in several buffers.
constexpr std::size_t most_reversed_bytes = 128 << 20;

class mapped_bytes {
public:
    explicit mapped_bytes(GstBuffer* buffer) : buffer_(buffer) {
        if (!gst_buffer_map(buffer, &map_, GST_MAP_READ))
            throw data_error("an input buffer cannot be mapped for reading");
    }
    ~mapped_bytes() { gst_buffer_unmap(buffer_, &map_); }
    mapped_bytes(const mapped_bytes&) = delete;
    mapped_bytes& operator=(const mapped_bytes&) = delete;

    [[nodiscard]] std::span<const std::byte> get() const { return std::as_bytes(std::span(map_.data, map_.size)); }

private:
    GstBuffer* buffer_;
    GstMapInfo map_{};
};

data_error truncation(const char* what, std::size_t rest, std::size_t frame) {
    return data_error(std::string(what) + " is truncated: its last frame has " + std::to_string(rest) +
                      " bytes, and the caps call for " + std::to_string(frame));
}

/// The caps tell the analysis, and the properties the backend.
numbers_origin origin_for(const stage_setup& setup) {
    numbers_origin origin = origin_of(setup.input);
    for (const option_info& option : option_info::all(job_set::caps_inverse))
        origin.options.set(option.name(), setup.options.text(option.name()));
    return origin;
}

/// Cuts buffers of numbers into frames. A timed buffer must hold whole frames. Any other is a piece of a file, and may
/// end anywhere.
class inverse_stage : public stage, timestamp_judge::counter {
public:
    bool adapt(const stage_setup& setup) final;
    void process(GstBuffer* input) final { judge_.feed(input); }
    /// Throws kfft::error after the rest of the run, if the input stopped within a frame.
    void drain() final;
    void flush() final;
    void expect_time(GstClockTime time) final { expected_ = time; }
    [[nodiscard]] GstClockTime expected_time() const final { return expected_; }

protected:
    inverse_stage(const numbers_origin& origin, outlet& out)
        : out_(out), judge_(*this, out), output_(gst_caps_copy(origin.output.get())) {}

    /// Pushes the rest of the run. Throws as drain() does.
    void break_run();
    /// Where a run starts if nothing says otherwise.
    [[nodiscard]] GstClockTime default_start() const {
        return GST_CLOCK_TIME_IS_VALID(expected_) ? expected_ : out_.segment().start;
    }

    outlet& out_;
    GstClockTime expected_ = GST_CLOCK_TIME_NONE;

private:
    /// As adapt(), for numbers that give the same output caps.
    [[nodiscard]] virtual bool adapt_to(const option_set& options) = 0;
    [[nodiscard]] virtual std::size_t frame_bytes() const = 0;
    /// Comes before the frames of each timed buffer.
    virtual void take_times(const GstBuffer* input, std::size_t frames, bool is_believed) = 0;
    /// At most best_count() of them.
    virtual void take_frames(std::span<const std::byte> frames) = 0;
    [[nodiscard]] virtual std::size_t best_count() const { return 1; }
    virtual void end_buffer() {}
    virtual void end_run() {}
    virtual void forget_run() = 0;

    /// A video frame keeps whatever timestamp it has.
    [[nodiscard]] bool is_out_of_place(const GstBuffer*) const override { return false; }
    [[nodiscard]] GstClockTime length_of(GstBuffer*) const override { return 0; }
    void take_judged(GstBuffer* input, bool is_believed) final;
    void take_bytes(std::span<const std::byte> bytes);
    void forget_bytes_and_run();

    timestamp_judge judge_;
    caps_ptr output_;
    /// The start of a frame that the last buffer cut in two.
    std::vector<std::byte> partial_;
};

class audio_inverse_stage final : public inverse_stage {
public:
    audio_inverse_stage(const numbers_origin& origin, outlet& out)
        : inverse_stage(origin, out), format_(format_of(audio_info_of(origin.output.get()))),
          inverse_(origin.options, format_.rate, format_.channels),
          hop_size_(inverse_.centre_of(1) - inverse_.centre_of(0)), output_length_(output_length_for(origin.options)),
          padded_(origin.options[opt::padding] != padding::none) {
        warnings = inverse_.warnings();
    }

    std::size_t buffer_size() const override { return output_length_ * format_.channels * sizeof(float); }
    GstClockTime latency() const override { return duration_of(inverse_.latency()); }
    std::string active_backend() const override { return inverse_.active_backend(); }

private:
    [[nodiscard]] std::size_t output_length_for(const option_set& options) const {
        return std::min(longest_output, hop_size_ * options[opt::frames_per_buffer]);
    }
    bool adapt_to(const option_set& options) override {
        return output_length_for(options) == output_length_ && inverse_.adapt(options, format_.rate, format_.channels);
    }
    std::size_t frame_bytes() const override { return inverse_.frame_size() * sizeof(float); }

    [[nodiscard]] GstClockTime duration_of(std::uint64_t samples) const {
        return gst_util_uint64_scale(samples, GST_SECOND, guint64(format_.rate));
    }
    [[nodiscard]] std::uint64_t next_centre() const { return inverse_.centre_of(inverse_.frame_count()); }

    [[nodiscard]] bool counts_frames(const GstBuffer* input) const {
        return GST_BUFFER_OFFSET_IS_VALID(input) && next_offset_ != GST_BUFFER_OFFSET_NONE;
    }
    [[nodiscard]] bool skips_frames(const GstBuffer* input) const {
        return counts_frames(input) && input->offset != next_offset_;
    }

    bool is_out_of_place(const GstBuffer* input) const override {
        if (!out_.is_input_timed() || inverse_.frame_count() == 0 || skips_frames(input))
            return false;
        const GstClockTime due = anchor_ + duration_of(next_centre());
        // Frames that follow on may well be early: kfftspectrum delays a run's first ones if its input stepped back.
        return counts_frames(input) ? input->pts > due + jitter : distance(input->pts, due) > jitter;
    }
    GstClockTime length_of(GstBuffer* input) const override {
        return duration_of(gst_buffer_get_size(input) / frame_bytes() * hop_size_);
    }

    void take_times(const GstBuffer* input, std::size_t frames, bool is_believed) override {
        if (skips_frames(input) || (is_believed && is_out_of_place(input)))
            break_run();
        if (inverse_.frame_count() == 0)
            anchor_ = GST_BUFFER_PTS(input) - std::min(GST_BUFFER_PTS(input), duration_of(inverse_.centre_of(0)));
        next_offset_ = GST_BUFFER_OFFSET_END(input);

        // A run's last buffer lasts until the samples end. Some elements drop its marker, but keep that duration.
        length_.reset();
        if (padded_ && GST_BUFFER_DURATION_IS_VALID(input))
            length_ =
                next_centre() + std::min<std::uint64_t>(gst_util_uint64_scale_round(GST_BUFFER_DURATION(input),
                                                                                    guint64(format_.rate), GST_SECOND),
                                                        (frames + 1) * hop_size_);
        is_last_ = length_ && GST_BUFFER_FLAG_IS_SET(input, GST_BUFFER_FLAG_MARKER);
        if (is_last_)
            inverse_.set_length(*length_);
    }

    std::size_t best_count() const override { return inverse_.best_count(); }

    void take_frames(std::span<const std::byte> frames) override {
        if (!GST_CLOCK_TIME_IS_VALID(anchor_))
            anchor_ = default_start();
        // Frames beyond the stated end show that it was none.
        if (length_ && next_centre() + (frames.size() / frame_bytes() - 1) * hop_size_ > *length_)
            length_.reset();
        inverse_.add(frames);
        collect();
    }

    void end_buffer() override {
        if (is_last_)
            break_run();
        send();
    }

    void end_run() override {
        if (length_)
            inverse_.set_length(*length_);
        inverse_.finish();
        if (inverse_.frame_count() != 0)
            collect();
        send();
        push_reversed();
    }

    void collect() {
        do {
            if (!pending_) {
                buffer_ptr buffer = out_.acquire();
                if (!buffer)
                    return;
                pending_.emplace(std::move(buffer));
            }
            held_ += inverse_.read(
                pending_->values().first(output_length_ * format_.channels).subspan(held_ * format_.channels));
        } while (held_ == output_length_ && send());
    }

    bool send() {
        if (held_ == 0)
            return false;
        buffer_ptr buffer = pending_->release(held_ * format_.channels);
        pending_.reset();
        const GstClockTime time = anchor_ + duration_of(sent_);
        GST_BUFFER_OFFSET(buffer.get()) = sent_;
        sent_ += std::exchange(held_, 0);
        expected_ = anchor_ + duration_of(sent_);
        GST_BUFFER_DURATION(buffer.get()) = expected_ - time;
        GST_BUFFER_PTS(buffer.get()) = out_.segment().rate > 0 ? out_.rising_time(time, expected_ - time) : time;
        GST_BUFFER_OFFSET_END(buffer.get()) = sent_;
        if (out_.segment().rate > 0)
            out_.push(std::move(buffer));
        else
            reversed_.push_back(std::move(buffer));
        if (reversed_.size() * buffer_size() >= most_reversed_bytes)
            push_reversed();
        return true;
    }

    /// In reverse a run arrives forwards, but a sink plays each buffer from its end, so the run goes as one buffer.
    void push_reversed() {
        if (reversed_.empty())
            return;
        std::size_t size = 0;
        for (const buffer_ptr& piece : reversed_)
            size += gst_buffer_get_size(piece.get());
        buffer_ptr whole = allocate_buffer(size);
        whole->pts = reversed_.front()->pts;
        whole->duration = expected_ - whole->pts;
        whole->offset = reversed_.front()->offset;
        whole->offset_end = sent_;
        std::size_t filled = 0;
        for (const buffer_ptr& piece : std::exchange(reversed_, {})) {
            const mapped_bytes mapped(piece.get());
            filled += gst_buffer_fill(whole.get(), filled, mapped.get().data(), mapped.get().size());
        }
        out_.push(std::move(whole));
    }

    void forget_run() override {
        inverse_.reset();
        pending_.reset();
        reversed_.clear();
        length_.reset();
        is_last_ = false;
        anchor_ = GST_CLOCK_TIME_NONE;
        next_offset_ = GST_BUFFER_OFFSET_NONE;
        sent_ = held_ = 0;
    }

    audio_format format_;
    audio_inverse inverse_;
    std::size_t hop_size_;
    std::size_t output_length_;
    bool padded_;

    /// The time of the run's first sample.
    GstClockTime anchor_ = GST_CLOCK_TIME_NONE;
    guint64 next_offset_ = GST_BUFFER_OFFSET_NONE;
    /// The run's length, should it end with the latest buffer.
    std::optional<std::uint64_t> length_;
    bool is_last_ = false;
    std::optional<float_buffer> pending_;
    std::vector<buffer_ptr> reversed_;
    std::uint64_t sent_ = 0;
    std::size_t held_ = 0;
};

class video_inverse_stage final : public inverse_stage {
public:
    video_inverse_stage(const numbers_origin& origin, outlet& out)
        : inverse_stage(origin, out), info_(video_info_of(origin.output.get())),
          inverse_(origin.options, info_.width, info_.height) {
        warnings = inverse_.warnings();
    }

    std::size_t buffer_size() const override { return info_.size; }
    std::string active_backend() const override { return inverse_.active_backend(); }

private:
    bool adapt_to(const option_set& options) override {
        inverse_.reconfigure(options);
        return true;
    }
    std::size_t frame_bytes() const override { return inverse_.frame_bytes(); }

    void take_times(const GstBuffer* input, std::size_t frames, bool) override {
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

    void take_frames(std::span<const std::byte> frame) override {
        buffer_ptr buffer = out_.acquire();
        if (!buffer)
            return;
        {
            mapped_frame picture(buffer.get(), info_, GST_MAP_WRITE);
            inverse_.invert(frame, picture.get()->data[0], picture.get()->info.stride[0], info_.finfo->pixel_stride[0]);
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
    video_inverse inverse_;
    GstClockTime anchor_ = GST_CLOCK_TIME_NONE;
    std::uint64_t sent_ = 0;
    std::optional<GstClockTime> stated_duration_;
};

bool inverse_stage::adapt(const stage_setup& setup) {
    const numbers_origin origin = origin_for(setup);
    return gst_caps_is_equal(origin.output.get(), output_.get()) && adapt_to(origin.options);
}

void inverse_stage::take_judged(GstBuffer* input, bool is_believed) {
    const bool is_timed = out_.is_input_timed() && GST_BUFFER_PTS_IS_VALID(input);
    if (GST_BUFFER_IS_DISCONT(input) || (is_timed && !partial_.empty()))
        break_run();
    const mapped_bytes mapped(input);
    const std::size_t size = mapped.get().size();
    if (is_timed && size % frame_bytes() != 0)
        throw truncation("a buffer", size % frame_bytes(), frame_bytes());
    if (is_timed && size != 0)
        take_times(input, size / frame_bytes(), is_believed);
    take_bytes(mapped.get());
    end_buffer();
}

void inverse_stage::take_bytes(std::span<const std::byte> bytes) {
    while (!bytes.empty() && out_.is_open()) {
        if (const std::size_t count = std::min(bytes.size() / frame_bytes(), best_count());
            count != 0 && partial_.empty()) {
            take_frames(bytes.first(count * frame_bytes()));
            bytes = bytes.subspan(count * frame_bytes());
            continue;
        }
        const auto piece = bytes.first(std::min(bytes.size(), frame_bytes() - partial_.size()));
        bytes = bytes.subspan(piece.size());
        partial_.reserve(frame_bytes());
        partial_.insert(partial_.end(), piece.begin(), piece.end());
        if (partial_.size() == frame_bytes()) {
            take_frames(partial_);
            partial_.clear();
        }
    }
}

void inverse_stage::drain() {
    judge_.drain();
    break_run();
}

void inverse_stage::break_run() {
    const std::size_t rest = partial_.size();
    end_run();
    forget_bytes_and_run();
    if (rest != 0 && out_.is_open())
        throw truncation("the stream", rest, frame_bytes());
}

void inverse_stage::flush() {
    judge_.flush();
    forget_bytes_and_run();
}

void inverse_stage::forget_bytes_and_run() {
    partial_.clear();
    forget_run();
    out_.mark_discont();
}

}  // namespace

std::unique_ptr<stage> make_inverse_stage(const stage_setup& setup, outlet& out) {
    const numbers_origin origin = origin_for(setup);
    if (has_media_type(origin.output.get(), "audio/x-raw"))
        return std::make_unique<audio_inverse_stage>(origin, out);
    return std::make_unique<video_inverse_stage>(origin, out);
}

}  // namespace kfft::gst
