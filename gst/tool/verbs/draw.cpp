#include "gst/common/audio_format.hpp"
#include "gst/tool/files/png_writer.hpp"
#include "gst/tool/media/frame_reader.hpp"
#include "gst/tool/verbs/captions.hpp"
#include "gst/tool/verbs/raw_media.hpp"
#include "gst/tool/verbs/verbs.hpp"

#include <kfft/audio_painter.hpp>
#include <kfft/pixels.hpp>
#include <kfft/video_painter.hpp>

#include <utility>

namespace kfft::tool {
namespace {

using picture_memory = std::shared_ptr<std::uint32_t>;

picture_memory memory_for(picture_size size) {
    return std::static_pointer_cast<std::uint32_t>(allocate_pixels(size.width * size.height * sizeof(std::uint32_t)));
}

option_set options_for_frames(const job& work, const input& source) {
    option_set options = captioned_options(work, source);
    options.suggest(opt::view, options[opt::unit] == unit::phase ? view_kind::spectrogram : view_kind::average);
    options.suggest(opt::auto_range, true);
    return options;
}

void paint_sound(job& work, input& source, picture_memory& pixels) {
    const picture_size size = work.asked.size;
    sound_stream& reader = source.sound();
    const auto pictures =
        picture_spec(size.width, size.height).set_channel_names(gst::channel_names_of(positions_of(reader.format())));
    option_set options = options_for_clip(captioned_options(work, source), reader.format(), pictures,
                                          source.sound_length().value_or(60));

    audio_painter painter(options, reader.format(), pictures);
    painter.reset(reader.start());
    reader.on_channel_end = [&](unsigned channel) { painter.end_channel(channel); };
    reader.read([&](const audio_block& block) { push_all(painter, block, [] {}); });
    painter.finish();
    // The bit rate may be known only now.
    if (const std::string caption = captioned_options(work, source)[opt::caption_prefix];
        caption != options[opt::caption_prefix])
        painter.reconfigure(options.set(opt::caption_prefix, caption), reader.format(), pictures);
    pixels = memory_for(size);
    painter.paint({pixels.get(), size.width});
    work.tell_of(painter);
}

void paint_frames(job& work, input& source, picture_memory& pixels) {
    const picture_size size = work.asked.size;
    const option_set options = options_for_frames(work, source);
    const picture_spec pictures(size.width, size.height);
    frame_reader reader(work, *source.file());
    video_format format = reader.format();
    video_painter painter(options, format, pictures);
    pixels = memory_for(size);
    const canvas picture{pixels.get(), size.width};

    bool is_first = true;
    reader.read([&](const timed_frame& frame) {
        if (frame.has_new_format)
            painter.reconfigure(options, format = frame.format, pictures);
        if (std::exchange(is_first, false))
            painter.restart(frame.time);
        painter.paint(frame.luma, picture, frame.elapsed);
    });
    if (painter.shows_whole_stream()) {
        if (const option_set last = options_for_frames(work, source); last != options)
            painter.reconfigure(last, format, pictures);
        painter.paint_whole_stream(picture);
    }
    work.tell_of(painter);
}

}  // namespace

void draw(job& work) {
    input source(work);
    output_file file(work.file.output, work.asked.force);
    picture_memory pixels;
    (source.is_sound() ? paint_sound : paint_frames)(work, source, pixels);
    write_png(file, {pixels.get(), work.asked.size.width * work.asked.size.height}, work.asked.size);
    file.commit();
}

}  // namespace kfft::tool
