#include "gst/tool/media/frame_reader.hpp"

#include "gst/tool/files/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::tool {
namespace {

/// Containers round their times, which must not let in a frame that only touches the range.
constexpr double rounding = 1e-3;

}  // namespace

frame_reader::frame_reader(job& work, media_file& source) : work_(work), source_(source) {
    pixels_.take(source.first_frame(), source.orientation_of(source.first_frame()));
    first_format_ = pixels_.format();
    first_format_.is_still = source.facts().is_still;
}

void frame_reader::read(const std::function<void(const timed_frame&)>& take) {
    const time_range& range = work_.asked.range;
    const stream_facts facts = source_.facts();
    const double usual_duration =
        facts.frame_rate.frames > 0 ? double(facts.frame_rate.seconds) / facts.frame_rate.frames : 0;
    const double length = expected_length(work_, source_.facts()).value_or(INFINITY);
    video_format format = first_format_;
    std::optional<double> last_taken;
    const auto give = [&](const AVFrame& frame, double time, double duration) {
        pixels_.take(frame, source_.orientation_of(frame));
        video_format latest = pixels_.format();
        latest.is_still = format.is_still;
        const bool is_new = std::exchange(format, latest) != latest;
        const double elapsed = std::max(0.0, time - last_taken.value_or(time - duration));
        take({format, pixels_.luma(), is_new, time, duration, elapsed});
        last_taken = time;
        work_.report((time - range.start) / length);
    };

    double due = source_.skip_towards(range.start).value_or(0);
    bool has_told_of_failure = false;
    // The latest frame before the range stays on show until another comes, however short it says that it is.
    frame_ptr earlier;
    double earlier_time = 0;
    for (decoded_frame decoded; (decoded = source_.next()).frame;) {
        const double time = decoded.time.value_or(due);
        const double duration = decoded.duration > usual_duration / 100 ? decoded.duration : usual_duration;
        due = time + duration;
        if (time < range.start && due < range.start + rounding) {
            earlier = std::move(decoded.frame);
            earlier_time = time;
            continue;
        }
        if (const frame_ptr on_show = std::move(earlier); on_show && time > range.start + rounding)
            give(*on_show, earlier_time, time - earlier_time);
        const bool is_past = range.end && time > range.start && time + rounding > *range.end;
        const bool has_lost = decoded.follows_failure || decoded.frame->decode_error_flags != 0;
        if (has_lost && !is_past && !std::exchange(has_told_of_failure, true))
            work_.warn("a frame at about " + decimal(time, 3) + " s cannot be decoded, or only in part");
        if (!is_past)
            give(*decoded.frame, time, duration);
        if (is_past && !last_taken)
            throw empty_range(range, "frames", due);
        if (range.end && due + rounding > *range.end)
            return;
    }
    source_.check_end(work_, due);
    if (!last_taken)
        throw empty_range(range, "frames", due);
}

}  // namespace kfft::tool
