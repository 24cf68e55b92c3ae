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
    if (!opened)
        throw file_error(work.asked.media == medium::audio ? "the file has no sound; --media video takes its pictures"
                                                           : "the file has no pictures; --media audio takes its sound");
    if (const std::size_t pages = opened->container_.pages; pages > 1)
        work.warn("only the first of its " + std::to_string(pages) + " pages is analysed; " +
                  (pages == 2 ? "page 2 is" : "pages 2 to " + std::to_string(pages) + " are") + " left out");
    return opened;
}

std::unique_ptr<media_file> media_file::open(const std::string& path, std::optional<medium> wanted, unsigned cores) {
    std::unique_ptr<media_file> opened(new media_file(path, cores));
    try {
        return opened->start(wanted) ? std::move(opened) : nullptr;
    } catch (const file_error& problem) {
        const ending end = opened->container_.end;
        const bool is_too_large = std::string_view(problem.what()).starts_with("its picture is");
        if (end == ending::cut_short || (end == ending::doubtful && !is_too_large))
            throw file_error("the file is truncated");
        throw;
    }
}

media_file::media_file(const std::string& path, unsigned cores)
    : file_(path), extension_(extension_of(path)), cores_(cores), container_(probe_container(file_)) {
    if (file_.size() == 0)
        throw file_error("the file is empty");
    if (!container_.obstacle.empty())
        throw file_error(container_.obstacle);
}

media_file::~media_file() = default;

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
        // A recording may start in the middle of a packet.
        held_->follows_failure = false;
        first_.reset(allocated(av_frame_clone(held_->frame.get())));
        return;
    }
    if (demuxer_->is_guess() || !decoder_)
        throw file_error(no_media);
    if (ends_abruptly())
        refuse_rest("truncated or damaged", 0);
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
    if (facts_.is_still)
        return;
    if (stream.codecpar->bit_rate > 0)
        facts_.bit_rate = double(stream.codecpar->bit_rate);
    const file_part& part = container_.parts[part_];
    if (context.duration > 0)
        facts_.duration = double(context.duration) / AV_TIME_BASE *
                          (container_.parts.size() > 1 ? double(file_.size()) / double(part.end - part.first) : 1);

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
    // These state the length of the stream itself. Elsewhere it is an estimate, or that of the longest stream.
    counts_samples_ = demuxer_->is_one_of({"flac", "wv", "tta", "ape", "tak", "au", "nistsphere"});
    const bool is_mp3 = demuxer_->is_one_of({"mp3"});
    if ((counts_samples_ || is_mp3) && context.duration_estimation_method == AVFMT_DURATION_FROM_STREAM)
        // The length of an MP3 includes its encoder's delay and padding.
        least_length_ = facts_.duration.value_or(0) - (is_mp3 ? 4 * 1152.0 / first_->sample_rate : 1e-3);
}

stream_facts media_file::facts() const {
    stream_facts facts = facts_;
    if (!facts.bit_rate && coded_seconds_ > 0 && !facts.is_still)
        facts.bit_rate = 8 * coded_bytes_ / coded_seconds_;
    return facts;
}

orientation media_file::orientation_of(const AVFrame& frame) const {
    if (container_.orientation != 0)
        return orientation::of_exif(container_.orientation);
    return orientation::of(frame).value_or(stream_orientation_);
}

bool media_file::seeks_exactly() const {
    if (container_.parts.size() > 1)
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
            if (cores_ > 1 && !facts_.is_still && facts_.duration.value_or(INFINITY) > least_seconds_for_thread)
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

void media_file::put_on_clock(decoded_frame& decoded) {
    if (demuxer_->is_still()) {
        decoded.time = decoded.duration = 0;
        return;
    }
    if (!decoded.time)
        return;
    if (!clock_offset_) {
        // Sound that starts with the file does so at its first sample, whatever the codec's delay makes of the clock.
        const AVStream& stream = decoder_->stream();
        const double start = demuxer_->start_time().value_or(*decoded.time);
        const bool is_late = demuxer_->first_stream(medium::video) != nullptr &&
                             double(stream.start_time) * av_q2d(stream.time_base) > start + clock_jitter;
        clock_offset_ = due_ - (kind_ == medium::video || is_late ? start : *decoded.time);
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

void media_file::require_whole(double seconds) const {
    if (container_.end == ending::cut_short)
        refuse_rest("truncated", seconds);
    if (least_length_ > 0 ? seconds < least_length_ : ends_abruptly())
        refuse_rest("truncated or damaged", seconds);
}

void media_file::refuse_rest(const std::string& what, double seconds) {
    const std::string end = decimal(std::floor(seconds * 100) / 100);
    throw file_error("the file is " + what +
                     (end == "0" ? "" : ", and has only " + end + " s; --end " + end + " takes what is there"));
}

std::optional<double> expected_length(const job& work, const media_file& source) {
    const time_range& range = work.asked.range;
    const double end = std::min(source.facts().duration.value_or(INFINITY), range.end.value_or(INFINITY));
    return std::isfinite(end) && end > range.start ? std::optional(end - range.start) : std::nullopt;
}

empty_range::empty_range(const time_range& range, const char* what, double end)
    : file_error(range.start >= end && range.start > 0
                     ? "--start (" + decimal(range.start) + " s) is not before its end, at " + decimal(end, 3) + " s"
                     : std::string("it has no ") + what + (range.end ? " between --start and --end" : "")) {}

}  // namespace kfft::tool
