#include "gst/tool/media/media_file.hpp"

#include "gst/tool/files/text.hpp"

#include <algorithm>
#include <cmath>
#include <system_error>
#include <utility>

namespace kfft::tool {
namespace {

/// In a broadcast's clock, a jump of more seconds than this is a splice and not a hole, as it is to FFmpeg.
constexpr double longest_step = 10;
/// A shorter stream is done before a second thread would pay.
constexpr double least_seconds_for_thread = 2;

/// Old encoders numbered blocks of varying size in a way that is now read as other times.
bool is_flac_with_even_blocks(const AVCodecParameters& stored) {
    return stored.codec_id == AV_CODEC_ID_FLAC && stored.extradata_size >= 4 &&
           std::equal(stored.extradata, stored.extradata + 2, stored.extradata + 2);
}

}  // namespace

std::unique_ptr<media_file> media_file::open(const job& work) {
    std::unique_ptr<media_file> opened = open(work.file.input, work.asked.media, work.cores);
    if (!opened) {
        const bool wants_sound = work.asked.media == medium::audio;
        const std::string lack = wants_sound ? "the file has no sound" : "the file has no pictures";
        if (work.asked.action == verb::filter)
            throw file_error(lack);
        if (!work.asked.media_flag.empty())
            throw file_error(lack + ", and " + work.asked.media_flag + " applies to nothing else");
        throw file_error(lack +
                         (wants_sound ? "; --media video takes its pictures" : "; --media audio takes its sound"));
    }
    if (const std::size_t pages = opened->container_.pages; pages > 1)
        work.warn("only the first of its " + std::to_string(pages) + " pages is analysed; " +
                  (pages == 2 ? "page 2 is" : "pages 2 to " + std::to_string(pages) + " are") + " left out");
    return opened;
}

std::unique_ptr<media_file> media_file::open(const std::string& path, std::optional<medium> wanted, unsigned cores) {
    std::unique_ptr<media_file> opened(new media_file(path, cores));
    try {
        return opened->start(wanted) ? std::move(opened) : nullptr;
    } catch (const picture_too_large&) {
        throw;
    } catch (const file_error&) {
        if (opened->container_.end == ending::cut_short || opened->container_.end == ending::doubtful)
            throw file_error("the file is truncated");
        throw;
    }
}

media_file::media_file(const std::string& path, unsigned cores)
    : file_(path), extension_(extension_of(path)), cores_(cores), container_(probe_container(file_)) {
    if (file_.size() == 0)
        throw file_error("the file is empty");
    if (file_.is_pipe() && file_.received() == 0)
        throw file_error("nothing came through the pipe");
    // A still's pages and orientation are found only by looking around in it.
    if (file_.is_pipe() && is_piped_still()) {
        file_.take_in_whole();
        container_ = probe_container(file_);
    }
    if (!container_.obstacle.empty())
        throw file_error(container_.obstacle);
}

media_file::~media_file() = default;

bool media_file::is_piped_still() const {
    constexpr std::size_t length = 32;
    std::string start = file_.text(0, length) + std::string(AVPROBE_PADDING_SIZE, 0);
    const AVProbeData data{"", reinterpret_cast<unsigned char*>(start.data()), length, nullptr};
    const AVInputFormat* format = av_probe_input_format(&data, 1);
    return start.starts_with("\xff\xd8\xff") ||
           (format != nullptr && std::string_view(format->name).ends_with("_pipe"));
}

bool media_file::start(std::optional<medium> wanted) {
    const demuxer& source = demuxer_.emplace(file_, container_.parts.front(), extension_);
    const bool has_sound = source.first_stream(medium::audio) != nullptr;
    if (!has_sound && source.first_stream(medium::video) == nullptr) {
        const AVFormatContext& context = source.context();
        const bool is_text =
            context.nb_streams != 0 && context.streams[0]->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
        throw file_error(is_text ? "it is text, not audio or video" : no_media);
    }
    kind_ = wanted.value_or(has_sound ? medium::audio : medium::video);
    const AVStream* stream = source.first_stream(kind_);
    if (stream == nullptr)
        return false;
    decoder_.emplace(*demuxer_, *stream, cores_);
    read_first_frame();
    learn_facts();
    return true;
}

bool media_file::open_part(std::size_t index) {
    decoder_.reset();
    part_ = index;
    clock_offset_.reset();
    const AVStream* stream = demuxer_.emplace(file_, container_.parts[index], extension_).first_stream(kind_);
    if (stream != nullptr)
        decoder_.emplace(*demuxer_, *stream, cores_);
    return stream != nullptr;
}

void media_file::read_first_frame() {
    due_ = 0;
    held_ = decode();
    if (held_->frame && demuxer_->is_still() && container_.end == ending::cut_short)
        throw file_error("the file is truncated");
    if (held_->frame) {
        // A recording of a stream may start in the middle of a packet.
        held_->follows_failure = held_->follows_failure && starts_whole();
        first_.reset(allocated(av_frame_clone(held_->frame.get())));
        return;
    }
    if (demuxer_->is_guess() || !decoder_)
        throw file_error(no_media);
    if (ends_abruptly())
        throw file_error("the file is truncated or damaged");
    if (decoder_->complaint().empty())
        throw file_error(kind_ == medium::audio ? "its sound has no samples" : "its video has no frames");
    throw file_error("its " + codec_name(decoder_->codec().codec_id) +
                     " cannot be decoded; FFmpeg says: " + decoder_->complaint());
}

void media_file::learn_facts() {
    const AVStream& stream = decoder_->stream();
    AVFormatContext& context = demuxer_->context();
    facts_ = facts_of(decoder_->codec(), *first_);
    facts_.is_still = demuxer_->is_still();
    facts_.is_piped = file_.is_pipe();
    if (facts_.is_still)
        return;
    if (stream.codecpar->bit_rate > 0)
        facts_.bit_rate = double(stream.codecpar->bit_rate);
    const file_part& part = container_.parts[part_];
    if (context.duration > 0)
        facts_.duration = double(context.duration) / AV_TIME_BASE *
                          (container_.parts.size() > 1 ? double(file_.size()) / double(part.end - part.first) : 1);

    counts_samples_ = demuxer_->counts_samples();
    if (container_.parts.size() == 1)
        stated_end_ = demuxer_->stated_end(stream);

    if (kind_ == medium::video) {
        // A stream may state the ticks of its clock in place of its frames.
        AVRational rate = stream.avg_frame_rate;
        if (rate.num <= 0 || rate.den <= 0 || av_q2d(rate) > 1000)
            rate = av_guess_frame_rate(&context, context.streams[stream.index], nullptr);
        if (rate.num > 0 && rate.den > 0)
            facts_.frame_rate = {rate.num, rate.den};
        stream_orientation_ = orientation::of(stream);
        return;
    }
    // Other formats have no timestamps but those that libavformat makes up.
    has_clock_ = demuxer_->is_one_of({"mov", "matroska", "mpegts", "mpeg", "ogg", "flv", "asf", "nut", "mxf"}) ||
                 is_flac_with_even_blocks(*stream.codecpar);
}

stream_facts media_file::facts() const {
    stream_facts facts = facts_;
    if (coded_seconds_ <= 0 || facts.is_still)
        return facts;
    // What a header states is a round figure, but it can be far off.
    const double counted = 8 * coded_bytes_ / coded_seconds_;
    if (!facts.bit_rate || (coded_seconds_ > 1 && std::abs(counted / *facts.bit_rate - 1) > 0.25))
        facts.bit_rate = counted;
    return facts;
}

orientation media_file::orientation_of(const AVFrame& frame) const {
    if (container_.orientation != 0)
        return orientation::of_exif(container_.orientation);
    return orientation::of(frame).value_or(stream_orientation_);
}

bool media_file::starts_whole() const {
    return demuxer_->counts_samples() || demuxer_->is_one_of({"mov", "matroska", "amr"});
}

bool media_file::seeks_exactly() const {
    if (container_.parts.size() > 1 || file_.is_pipe())
        return false;
    // Elsewhere a seek may land late or between frames that depend on each other.
    if (kind_ == medium::video)
        return demuxer_->is_one_of({"mov", "matroska", "avi", "flv", "ogg", "asf"});
    // Other sound has rounded or guessed times, or decodes differently after a seek.
    const AVCodecParameters& stored = *decoder_->stream().codecpar;
    return demuxer_->is_one_of({"flac"})
               ? is_flac_with_even_blocks(stored)
               : facts_.codec == "PCM" && demuxer_->is_one_of({"wav", "w64", "aiff", "caf", "au"});
}

std::optional<double> media_file::skip_towards(double seconds) {
    // Pictures may be stored in another order than they are shown in.
    const double early = std::min(seconds, facts_.duration.value_or(0)) - 1;
    if (early <= 0 || !clock_offset_ || !seeks_exactly())
        return std::nullopt;
    if (decoder_->seek(early - *clock_offset_))
        if (held_ = decoder_->next(); held_->frame && held_->time && *held_->time + *clock_offset_ <= seconds) {
            due_ = *held_->time + *clock_offset_;
            held_->follows_failure = false;
            put_on_clock(*held_);
            return held_->time;
        }
    // The stream may be shorter than the file says, and only a reading from its start can tell where it ends.
    open_part(0);
    read_first_frame();
    return std::nullopt;
}

decoded_frame media_file::next() {
    decoded_frame decoded;
    if (held_) {
        decoded = std::move(*held_);
        held_.reset();
        try {
            // A thread that waits for a pipe could not be stopped, and its batches would hold live sound up.
            if (cores_ > 1 && !facts_.is_still && !file_.is_pipe() &&
                facts_.duration.value_or(INFINITY) > least_seconds_for_thread)
                queue_.emplace([this] { return decode(); });
        } catch (const std::system_error&) {
            // One thread gives the same frames.
        }
    } else if (!facts_.is_still) {
        // What follows a still, as in a stereo photo, is not shown by a viewer.
        decoded = queue_ ? queue_->next() : decode();
    }
    coded_bytes_ += double(decoded.coded_bytes);
    coded_seconds_ += decoded.duration;
    return decoded;
}

decoded_frame media_file::decode() {
    decoded_frame decoded = decoder_->next();
    while (!decoded.frame && part_ + 1 < container_.parts.size()) {
        // A last link that is cut short may have too little to be opened.
        if (part_ + 2 == container_.parts.size() && container_.end == ending::cut_short)
            try {
                return open_part(part_ + 1) ? decode() : decoded_frame{};
            } catch (const file_error&) {
                return {};
            }
        if (open_part(part_ + 1))
            decoded = decoder_->next();
    }
    if (decoded.frame)
        put_on_clock(decoded);
    return decoded;
}

double media_file::origin_for(double first_time, bool follows_failure) const {
    const AVStream& stream = decoder_->stream();
    const double start = demuxer_->start_time().value_or(first_time);
    // A FLAC file that states its length numbers its samples from 0.
    if (demuxer_->is_one_of({"flac"}) && first_time < demuxer_->stated_end(stream).value_or(0))
        return 0;
    if (follows_failure && starts_whole())
        return start;
    // A stream that starts with the file does so at its first frame, whatever a codec's delay makes of the clock.
    // Pictures beside sound keep their clock, since the first ones may have been undecodable. AVI has none for them.
    const bool is_alone = demuxer_->first_stream(kind_ == medium::audio ? medium::video : medium::audio) == nullptr;
    const bool is_late = double(stream.start_time) * av_q2d(stream.time_base) > start + clock_jitter;
    return is_alone || (!is_late && (kind_ == medium::audio || demuxer_->is_one_of({"avi"}))) ? first_time : start;
}

void media_file::put_on_clock(decoded_frame& decoded) {
    if (demuxer_->is_still()) {
        decoded.time = decoded.duration = 0;
        return;
    }
    if (!decoded.time)
        return;
    if (!clock_offset_) {
        clock_offset_ = due_ - origin_for(*decoded.time, decoded.follows_failure);
    } else if (const double step = *decoded.time + *clock_offset_ - due_;
               (demuxer_->context().iformat->flags & AVFMT_TS_DISCONT) != 0 && (step > longest_step || step < -0.5)) {
        *clock_offset_ -= step;
    }
    *decoded.time += *clock_offset_;
    due_ = *decoded.time + decoded.duration;
}

bool media_file::ends_abruptly() const {
    // A recording of a broadcast stops anywhere, and plain samples are read until there are too few for a packet.
    return container_.end != ending::whole && decoder_ && demuxer_->has_ended_abruptly() && !demuxer_->is_still() &&
           !demuxer_->is_one_of({"mpegts", "mpeg", "mp3"}) && av_get_bits_per_sample(decoder_->codec().codec_id) == 0;
}

void media_file::check_end(const job& work, double seconds) const {
    // Other lengths are rounded, or include an encoder's delay and padding.
    const bool is_short = seconds < stated_end_.value_or(0) - (counts_samples_ ? 1e-3 : 0.5);
    const bool is_cut = container_.end == ending::cut_short;
    const std::string end = decimal(std::floor(seconds * 100) / 100);
    if (is_cut || (counts_samples_ && stated_end_ ? is_short : ends_abruptly()))
        throw file_error(std::string("the file is truncated") + (is_cut ? "" : " or damaged") +
                         (end == "0" ? "" : ", and has only " + end + " s; --end " + end + " takes what is there"));
    // Into a pipe, SoX writes its estimate of the length.
    if (file_.is_pipe() && file_.received() < container_.promised_bytes / 100 * 99)
        work.warn("it ended after " + end + " s, which is sooner than its header says");
    if (is_short)
        work.warn("only " + end + " s could be read, of the " + decimal(stated_end_.value_or(0), 2) +
                  " s that the file states");
}

std::optional<double> expected_length(const job& work, const stream_facts& facts) {
    const time_range& range = work.asked.range;
    const double end = std::min(facts.duration.value_or(INFINITY), range.end.value_or(INFINITY));
    return std::isfinite(end) && end > range.start ? std::optional(end - range.start) : std::nullopt;
}

empty_range::empty_range(const time_range& range, const char* what, double end)
    : file_error(range.start >= end && range.start > 0
                     ? "--start (" + decimal(range.start) + " s) is not before its end, at " + decimal(end, 3) + " s"
                     : std::string("it has no ") + what + (range.end ? " between --start and --end" : "")) {}

}  // namespace kfft::tool
