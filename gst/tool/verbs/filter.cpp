#include "gst/tool/media/sound_writer.hpp"
#include "gst/tool/verbs/verbs.hpp"

#include <kfft/audio_filter.hpp>

#include <bit>
#include <cmath>

namespace kfft::tool {
namespace {

/// The noise is read as an input is, since it is often a part of one, or comes from the same recorder.
recording read_noise(const request& asked, const std::string& path) {
    request part = asked.options[opt::noise].empty() ? asked : for_side_file(asked, path);
    part.range = asked.noise_range.value_or(time_range{});
    const task file{path};
    job work(part, file);
    const input source(work);
    sound_stream& reader = source.sound();
    recording noise(reader.format());
    try {
        reader.read([&](const audio_block& block) { noise.append(block); });
    } catch (const empty_range&) {
        throw file_error("it has no samples between --noise-start and --noise-end");
    }
    // A sample or two may be lost to rounding.
    if (asked.options[opt::noise].empty() && part.range.start == 0 &&
        double(noise.length() + 2) / noise.rate() < part.range.end.value_or(INFINITY))
        throw file_error("all of it would count as noise; give a --noise-end that lies within it");
    return noise;
}

/// Filters in a row, of which each hands on what it has ready.
class filter_row {
public:
    filter_row(sound_writer& writer, unsigned channels) : writer_(writer), channels_(channels) {}

    void add(std::unique_ptr<audio_filter> filter) {
        links_.push_back({std::move(filter), std::vector<float>(piece * channels_)});
    }

    void push(audio_block block, std::size_t index = 0) {
        link& own = links_[index];
        for (const std::size_t end = block.offset + block.length; block.offset != end; block.offset += block.length) {
            block.length = std::min(end - block.offset, piece);
            hand_on(index, own.filter->push(block, own.samples));
        }
    }

    void finish(const job& work) {
        for (std::size_t index = 0; index < links_.size(); ++index) {
            link& own = links_[index];
            while (const std::size_t length = own.filter->finish(own.samples))
                hand_on(index, length);
            while (const std::optional<std::string> text = own.filter->take_warning())
                work.warn(*text);
        }
    }

private:
    static constexpr std::size_t piece = 4096;

    struct link {
        std::unique_ptr<audio_filter> filter;
        std::vector<float> samples;
    };

    void hand_on(std::size_t index, std::size_t length) {
        const std::vector<float>& samples = links_[index].samples;
        const void* const first[] = {samples.data()};
        if (index + 1 < links_.size())
            push({first, 0, length}, index + 1);
        else
            writer_.write(std::span(samples).first(length * channels_));
    }

    sound_writer& writer_;
    std::size_t channels_;
    std::vector<link> links_;
};

void filter_file(job& work, const std::optional<recording>& noise, const std::optional<recording>& response) {
    const input source(work);
    sound_stream& reader = source.sound();
    if (!noise && work.asked.noise_range && source.facts().is_piped)
        throw file_error("a pipe cannot be read twice, as --noise-start and --noise-end need; give --noise FILE");
    sound_writer writer(work, source);
    audio_format format = reader.format();
    option_set options = option_set(work.asked.options).unset(opt::noise);
    filter_row filters(writer, format.channels);
    if (noise || work.asked.noise_range) {
        auto denoiser = std::make_unique<audio_denoiser>(options, format);
        if (noise)
            denoiser->set_noise(*noise);
        else
            denoiser->set_noise(read_noise(work.asked, work.file.input));
        filters.add(std::move(denoiser));
        options.unset(opt::input_gain);
        format.sample = {.big_endian = std::endian::native == std::endian::big};
    }
    if (response)
        filters.add(std::make_unique<audio_convolver>(audio_convolver::for_clips(options, format, *response)));
    reader.read([&](const audio_block& block) { filters.push(block); });
    filters.finish(work);
    writer.commit();
}

}  // namespace

int filter_files(const request& asked) {
    std::optional<recording> noise;
    std::optional<recording> response;
    if (const std::string path = asked.options[opt::response]; !path.empty())
        response = recording::read(path);
    if (const std::string path = asked.options[opt::noise]; !path.empty())
        try {
            noise = read_noise(asked, path);
        } catch (...) {
            return report_failure(path);
        }
    return run_batch(asked, [&](job& work) { filter_file(work, noise, response); });
}

}  // namespace kfft::tool
