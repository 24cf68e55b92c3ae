#include "fft/cpu/aligned_buffer.hpp"
#include "gst/common/audio_format.hpp"
#include "gst/tool/files/png_writer.hpp"
#include "gst/tool/media/frame_reader.hpp"
#include "gst/tool/media/sound_reader.hpp"
#include "gst/tool/verbs/captions.hpp"
#include "gst/tool/verbs/raw_media.hpp"
#include "gst/tool/verbs/verbs.hpp"
#include "options/audio_parts.hpp"

#include <kfft/audio_painter.hpp>
#include <kfft/video_painter.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace kfft::tool {
namespace {

using picture_memory = detail::cpu::aligned_buffer<std::uint32_t>;

/// How many rows the picture would have if all frequencies up to half the rate were spread as those on show.
double rows_for_all_frequencies(const option_set& options, const audio_format& format, picture_size size) {
    const double top = format.rate / 2.0;
    const double high = options.number("max-freq") > 0 ? std::min(options.number("max-freq"), top) : top;
    const double zoom = top / std::max(high - options.number("min-freq"), top / 1000);
    const std::string scale = options.text("freq-scale");
    // Other scales spread the low frequencies.
    const double spread = scale == "linear" ? 1 : scale == "mel" ? 2 : 8;
    const double panels = options.text("channel-mode") == "separate" ? format.channels : 1;
    return std::max(double(size.height) / panels, 128.0) * zoom * spread;
}

/// Chooses the window and the hop of an overview, as far as the user has left them alone.
void suit_window(option_set& options, const audio_format& format, picture_size size, double seconds) {
    const std::string scale = options.text("freq-scale");
    const bool has_own_windows =
        scale == "octave" || scale == "chroma" || (options.is_set("transform") && options.text("transform") != "stft");
    if (options.text("view") != "overview" || options.text("preset") != "none" || has_own_windows)
        return;
    const double column = seconds * format.rate / double(size.width);
    const double rows = rows_for_all_frequencies(options, format, size);
    const auto power_of_two = [](double samples) {
        return std::bit_floor(std::size_t(std::clamp(samples, 64.0, 262144.0)));
    };
    if (!options.is_set("fft-size") && options.number("window-size") == 0) {
        // A window of n samples blurs a click over 0.37 n / column pixels, and a tone over 2.9 rows / n. Those are
        // equal at this length. A bin for each row is as sharp as the picture can show, and zeros supply that many.
        const std::size_t finest = power_of_two(2 * rows);
        options.set("window-size", double(std::min(power_of_two(std::sqrt(7.8 * column * rows)), finest)));
        options.set("fft-size", double(finest));
    } else if (!options.is_set("fft-size")) {
        options.set("fft-size", std::max(options.number("window-size"), double(power_of_two(2 * rows))));
    }
    // Two windows for each column, and never so few that a click could fall between them.
    const double window = options.number(options.number("window-size") != 0 ? "window-size" : "fft-size");
    suggest(options, "hop-size", std::max(1.0, std::floor(std::min(column, window) / 2)));
}

option_set options_for(const job& work, const media_file& source) {
    option_set options = captioned_options(work, source.facts());
    const bool shows_phase = options.text("unit") == "phase";
    suggest(options, "view", source.kind() == medium::audio ? "overview" : shows_phase ? "spectrogram" : "average");
    suggest(options, "auto-range", "true");
    return options;
}

void paint_sound(job& work, media_file& source, picture_memory& pixels) {
    const picture_size size = work.asked.size;
    sound_reader reader(work, source);
    option_set options = options_for(work, source);
    const audio_format analysed{detail::analysed_rate(options, reader.format()), reader.format().channels};
    suit_window(options, analysed, size, expected_length(work, source).value_or(60));
    const auto pictures =
        picture_spec(size.width, size.height).set_channel_names(gst::channel_names_of(positions_of(reader.format())));

    audio_painter painter(options, reader.format(), pictures);
    painter.reset(reader.start());
    reader.read([&](const audio_block& block) { push_all(painter, block, [] {}); });
    painter.finish();
    // The bit rate may be known only now.
    if (const std::string caption = options_for(work, source).text("caption-prefix");
        caption != options.text("caption-prefix"))
        painter.reconfigure(options.set("caption-prefix", caption), reader.format(), pictures);
    pixels = picture_memory(size.width * size.height);
    painter.paint({pixels.data(), size.width});
    work.tell_of(painter);
}

void paint_frames(job& work, media_file& source, picture_memory& pixels) {
    const picture_size size = work.asked.size;
    const option_set options = options_for(work, source);
    const picture_spec pictures(size.width, size.height);
    frame_reader reader(work, source);
    video_format format = reader.format();
    video_painter painter(options, format, pictures);
    pixels = picture_memory(size.width * size.height);
    const canvas picture{pixels.data(), size.width};

    bool is_first = true;
    reader.read([&](const timed_frame& frame) {
        if (frame.has_new_format)
            painter.reconfigure(options, format = frame.format, pictures);
        if (std::exchange(is_first, false))
            painter.restart(frame.time);
        painter.paint(frame.luma, picture, frame.elapsed);
    });
    if (painter.shows_whole_stream()) {
        if (const option_set last = options_for(work, source); last != options)
            painter.reconfigure(last, format, pictures);
        painter.paint_whole_stream(picture);
    }
    work.tell_of(painter);
}

}  // namespace

void draw(job& work) {
    const std::unique_ptr<media_file> source = media_file::open(work);
    output_file file(work.file.output, work.asked.force);
    picture_memory pixels;
    (source->kind() == medium::audio ? paint_sound : paint_frames)(work, *source, pixels);
    write_png(file, {pixels.data(), work.asked.size.width * work.asked.size.height}, work.asked.size);
    file.commit();
}

}  // namespace kfft::tool
