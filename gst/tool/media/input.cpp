#include "gst/tool/media/input.hpp"

#include "gst/tool/files/text.hpp"
#include "gst/tool/media/raw_reader.hpp"
#include "gst/tool/media/sound_reader.hpp"

#include <kfft/audio_pair.hpp>

namespace kfft::tool {
namespace {

/// Names the file in what goes wrong.
template <class Work>
auto naming(const std::string& what, Work work) {
    try {
        return work();
    } catch (const file_error& problem) {
        throw file_error(what + ": " + problem.what());
    }
}

}  // namespace

request for_side_file(request asked, const std::string& path) {
    if (!is_named_raw(path))
        asked.raw = {};
    asked.reference.clear();
    return asked;
}

/// The reference as channel 1, and the input as channel 2.
class input::paired_sound final : public sound_stream {
public:
    paired_sound(job& work, sound_stream& measured)
        : work_(work), name_("the reference " + work.asked.reference),
          asked_(for_side_file(work.asked, work.asked.reference)), task_{work.asked.reference}, job_(asked_, task_),
          reference_(naming(name_, [&] { return std::make_unique<input>(job_); })), measured_(measured),
          pair_(reference_->sound().format(), measured.format(), asked_.options[opt::resampler]),
          format_(pair_.format()) {
        if (reference_->options()[opt::iq])
            throw file_error(name_ + " is IQ, and only real samples can be compared");
    }

    [[nodiscard]] const audio_format& format() const override { return format_; }
    [[nodiscard]] bool is_planar() const override { return true; }
    [[nodiscard]] double start() const override { return measured_.start(); }

private:
    bool read_some(const sound_taker& take) override {
        const std::optional<unsigned> channel = pair_.wanted();
        if (!channel) {
            while (const std::optional<std::string> text = pair_.take_warning())
                work_.warn(*text);
            return false;
        }
        const sound_taker add = [&](const audio_block& block) { pair_.push(*channel, block); };
        if (!(channel == 1 ? measured_.advance(add) : naming(name_, [&] { return reference_->sound().advance(add); })))
            pair_.finish(*channel);
        for (;;) {
            for (const unsigned each : {0, 1})
                if (pair_.has_ended(each))
                    on_channel_end(each);
            const audio_block block = pair_.next();
            if (block.length == 0)
                return true;
            take(block);
        }
    }

    job& work_;
    std::string name_;
    request asked_;
    task task_;
    job job_;
    std::unique_ptr<input> reference_;
    sound_stream& measured_;
    audio_pair pair_;
    audio_format format_;
};

input::input(job& work) : work_(work), options_(work.asked.options) {
    const request& asked = work.asked;
    if (const std::optional<raw_layout> layout = raw_layout_of(asked, work.file.input)) {
        if (asked.media == medium::video)
            throw file_error("it holds samples, and no pictures");
        const auto open = [&] { return std::make_unique<raw_reader>(work, *layout); };
        auto reader = layout->path == work.file.input ? open() : naming(file_name_of(layout->path), open);
        raw_facts_ = reader->facts();
        sound_ = std::move(reader);
        if (layout->is_iq)
            options_.suggest(opt::iq, true);
        if (layout->centre && options_[opt::iq])
            options_.suggest(opt::center_freq, *layout->centre);
    } else {
        if ((asked.raw.rate || asked.raw.channels) && asked.raw.format.empty() && !work.file.is_one_of_many)
            throw usage_error("--rate and --channels describe bare samples, so give their type with --raw; to convert "
                              "a file that has a header, use --input-rate");
        file_ = media_file::open(work);
        if (file_->kind() == medium::audio)
            sound_ = std::make_unique<sound_reader>(work, *file_);
    }
    if (options_[opt::iq] && (!asked.reference.empty() || asked.action == verb::filter))
        throw file_error("it is IQ, and only real samples can be compared or filtered");
    if (!asked.reference.empty())
        pair_ = std::make_unique<paired_sound>(work, *sound_);
}

input::~input() = default;

std::optional<double> input::sound_length() {
    const std::optional<double> found = facts().is_piped ? sound_->look_for_end() : std::nullopt;
    return found ? found : expected_length(work_, facts());
}

}  // namespace kfft::tool
