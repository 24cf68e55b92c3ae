#include "gst/tool/files/output_file.hpp"
#include "gst/tool/media/frame_reader.hpp"
#include "gst/tool/media/input.hpp"
#include "gst/tool/verbs/columns.hpp"
#include "gst/tool/verbs/verbs.hpp"

#include <kfft/audio_packer.hpp>
#include <kfft/video_stream.hpp>

#include <filesystem>
#include <utility>

namespace kfft::tool {
namespace {

/// Each frame is a table with a column for each frequency.
struct frame_shape {
    /// The CSV column that tells a frame's rows apart, and its value for each.
    std::string row_title;
    std::vector<double> rows;
    std::vector<double> frequencies;
};

/// Writes frames as they come, as .npy or as CSV.
class frame_writer {
public:
    frame_writer(const job& work, frame_shape shape)
        : file_(work.file.output, work.asked.force), shape_(std::move(shape)),
          is_csv_(extension_of(work.file.output) == "csv"),
          is_complex_(work.asked.options[opt::unit] == unit::complex) {
        const std::string row_field = shape_.rows.size() > 1 ? "," + shape_.row_title : "";
        file_.write(is_csv_ ? "time" + row_field + frequency_fields(shape_.frequencies) + "\n" : npy_header());
    }

    /// Takes one frame or several. `time_of` gives the time of each, by its number among them.
    template <class Time>
    void add(std::span<const float> values, std::size_t frames, Time time_of) {
        frames_ += frames;
        if (!is_csv_)
            return file_.write(values);
        const std::size_t size = values.size() / frames;
        for (std::size_t frame = 0; frame < frames; ++frame)
            add_lines(time_of(frame), values.subspan(frame * size, size));
    }

    void commit() {
        if (frames_ == 0)
            throw file_error("its sound is too short for one window; lower window-size, or set padding=zeros");
        if (!is_csv_) {
            file_.move_to(0);
            file_.write(npy_header());
        }
        file_.commit();
    }

private:
    void add_lines(double time, std::span<const float> frame) {
        const std::size_t row_size = frame.size() / shape_.rows.size();
        for (std::size_t row = 0; row < shape_.rows.size(); ++row) {
            line_ = decimal(time) + (shape_.rows.size() > 1 ? "," + decimal(shape_.rows[row]) : "");
            append_fields(line_, frame.subspan(row * row_size, row_size), is_complex_);
            file_.write(line_ += '\n');
        }
    }

    /// Version 1.0. Its length is fixed, so that the count of frames can be filled in at the end.
    [[nodiscard]] std::string npy_header() const {
        constexpr std::size_t length = 128;
        std::string header("\x93NUMPY\1\0\x76\0", 10);
        header += std::string("{'descr': '") + (is_complex_ ? "<c8" : "<f4") + "', 'fortran_order': False, 'shape': (" +
                  std::to_string(frames_) + ", " + std::to_string(shape_.rows.size()) + ", " +
                  std::to_string(shape_.frequencies.size()) + ")}";
        header.resize(length - 1, ' ');
        return header + '\n';
    }

    output_file file_;
    frame_shape shape_;
    bool is_csv_;
    bool is_complex_;
    std::string line_;
    std::uint64_t frames_ = 0;
};

void write_sound(job& work, const input& source) {
    sound_stream& reader = source.sound();
    // The output's disk must have room for the numbers anyway, whereas a temporary folder may be in memory.
    const std::string folder = std::filesystem::path(work.file.output).parent_path();
    audio_packer packer = audio_packer::for_long_clip(source.options(), reader.format(), folder.empty() ? "." : folder);
    const audio_layout& layout = packer.layout();
    frame_shape shape{"channel", {}, {layout.frequencies().begin(), layout.frequencies().end()}};
    while (shape.rows.size() < layout.channels())
        shape.rows.push_back(double(shape.rows.size()));
    frame_writer writer(work, std::move(shape));

    // A packet can have room for hours. Left unfilled, it takes memory only as far as it is used.
    const auto room = std::make_unique_for_overwrite<float[]>(packer.packet_size());
    const std::span<float> packet(room.get(), packer.packet_size());
    const auto write_packets = [&] {
        while (packer.next(packet))
            writer.add(packet.first(packer.value_count()), packer.frame_count(), [&](std::size_t frame) {
                return reader.start() + double(layout.centre_of(packer.first_frame() + frame)) / layout.rate();
            });
    };
    reader.read([&](const audio_block& block) { push_all(packer, block, write_packets); });
    packer.finish();
    write_packets();
    work.tell_of(packer);
    writer.commit();
}

/// Cycles per pixel, for the first `count` bins of a side.
std::vector<double> frequencies_along(int side, int count, bool is_centred) {
    std::vector<double> frequencies(count);
    for (int bin = 0; bin < count; ++bin)
        frequencies[bin] = double(is_centred ? bin - side / 2 : bin <= side / 2 ? bin : bin - side) / side;
    return frequencies;
}

void write_frames(job& work, const input& source) {
    const option_set& options = work.asked.options;
    frame_reader reader(work, *source.file());
    video_numbers numbers(options, reader.format());
    const auto width = int(reader.format().width);
    const auto height = int(reader.format().height);
    const bool is_centred = options[opt::unit] != unit::complex;
    frame_writer writer(work, {"vertical", frequencies_along(height, height, is_centred),
                               frequencies_along(width, is_centred ? width : width / 2 + 1, is_centred)});

    std::vector<float> values(numbers.result_rows() * numbers.result_row_bytes() / sizeof(float));
    reader.read([&](const timed_frame& frame) {
        if (frame.format.width != reader.format().width || frame.format.height != reader.format().height)
            throw file_error("the size of its frames changes at " + decimal(frame.time, 3) +
                             " s; --end takes the part before");
        if (frame.has_new_format)
            numbers.reconfigure(options, frame.format);
        numbers.process(frame.luma, {values.data()}, frame.elapsed);
        writer.add(values, 1, [&](std::size_t) { return frame.time; });
    });
    work.tell_of(numbers);
    writer.commit();
}

}  // namespace

void write_numbers(job& work) {
    const input source(work);
    (source.is_sound() ? write_sound : write_frames)(work, source);
}

}  // namespace kfft::tool
