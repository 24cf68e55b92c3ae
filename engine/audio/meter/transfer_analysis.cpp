#include "audio/meter/transfer_analysis.hpp"

#include "fft/denormal_guard.hpp"
#include "options/limits.hpp"

#include <algorithm>

namespace kfft::detail {
namespace {

/// Samples are taken this many at a time, so that they are averaged while they are in the cache.
constexpr std::size_t piece = 16384;

input_part both_channels(option_set options, const audio_format& format) {
    if (options[opt::iq])
        throw settings_error("a transfer function compares two real channels, and cannot go with iq");
    if (format.channels < 2)
        throw settings_error("a transfer function compares channel 2 with channel 1, but the audio is mono; give it "
                             "its reference as channel 1");
    options.set(opt::channel_mode, channel_mode::separate).set(opt::input_channel, 0);
    return input_part::of(channel_part::of(options, format, false), analysed_rate(options, format),
                          options[opt::resampler]);
}

}  // namespace

transfer_part::transfer_part(const option_set& options, const audio_format& format, source_parts levels,
                             averaging chosen_times)
    : source(std::move(levels)), times(chosen_times), backend(backend_part::of(options)) {
    source.input = both_channels(options, format);
    if (source.transform == transform_kind::cqt || source.bands.is_folded())
        throw settings_error("a transfer function has no constant-Q bands or pitch classes; set transform=multi and "
                             "freq-scale=note");
    longest_delay = static_cast<std::size_t>(std::ceil(options[opt::max_delay] * source.rate()));
    require_memory(memory(),
                   named("max-delay", options[opt::max_delay]) + " at this rate, with " + source.size_text() + ",");
}

std::size_t transfer_part::look_size() const {
    return delay_finder::probe_size(source.rate()) + longest_delay;
}

bool transfer_part::is_live() const {
    return times.interval * source.rate() < double(look_size()) || times.interval < 2 * times.smoothing;
}

std::size_t transfer_part::hold_size() const {
    // A long reading's delay comes from well over a minute, so that all of a sweep counts.
    const std::size_t probe = delay_finder::probe_size(source.rate());
    return is_live() ? 3 * look_size() / 2 + piece : std::max(16 * probe, longest_delay / 2) + longest_delay;
}

double transfer_part::memory() const {
    const double longest_window = std::max(double(source.framing.fft_size), source.max_window * source.rate());
    return 2.0 * double(hold_size()) * sizeof(float) + conversion_memory(source.input) +
           (std::min<double>(longest_window, limits::fft_size) + double(delay_finder::probe_size(source.rate()))) *
               transform_bytes;
}

// The meter or the painter has its own reading of the same samples, and warns of them.
transfer_analysis::transfer_analysis(const transfer_part& part)
    : part_(part), is_live_(part.is_live()),
      intake_(part.source.input, {}, {[this](const audio_block& block) { return take(block); }, [] {}}),
      mixer_(part.source.input, {}, 1e12F), finder_(part.source.rate(), part.longest_delay, progress_),
      spectra_(part.source, part.times, part.backend), lines_{cpu::aligned_buffer<float>(part.hold_size()),
                                                              cpu::aligned_buffer<float>(part.hold_size())} {
    start_run();
}

transfer_analysis::~transfer_analysis() = default;

bool transfer_analysis::adapt(const transfer_part& part) {
    transfer_part adapted = part_;
    adapted.times.smoothing = part.times.smoothing;
    if (adapted != part || part.is_live() != is_live_)
        return false;
    part_ = part;
    spectra_.set_times(part.times);
    return true;
}

void transfer_analysis::push(audio_block block) {
    const denormal_guard guard;
    while (block.length != 0 && !progress_.stopped()) {
        const std::size_t taken = intake_.push(block);
        block.offset += taken;
        block.length -= taken;
        intake_.feed_all();
    }
}

std::size_t transfer_analysis::take(const audio_block& block) {
    const std::size_t count =
        std::min<std::uint64_t>({block.length, piece, next_look_ - end_, first_ + part_.hold_size() - end_});
    for (unsigned channel = 0; channel < 2; ++channel)
        mixer_.read({block.planes, block.offset, count}, channel, &lines_[channel][end_ - first_]);
    end_ += count;
    if (is_live_) {
        average();
        if (end_ == next_look_) {
            look();
            // The looks are close together at first, so that the delay is soon known.
            next_look_ += std::min<std::uint64_t>(end_, part_.look_size() / 2);
            average();
        }
        if (end_ - first_ + piece > part_.hold_size())
            drop_before(end_ - part_.look_size());
    } else if (!is_settled_ && end_ - first_ == part_.hold_size()) {
        look();
        average(is_settled_ ? UINT64_MAX : end_ - part_.longest_delay);
        drop_before(end_ - part_.longest_delay);
    } else if (is_settled_) {
        average();
        const std::size_t kept = std::max<std::size_t>(std::abs(shift_), piece);
        if (end_ - first_ >= std::min(2 * kept, part_.hold_size()))
            drop_before(end_ - std::abs(shift_));
    }
    return count;
}

sound_pair transfer_analysis::held() const {
    const auto samples_of = [&](std::size_t channel) {
        return std::span<const float>(lines_[channel].data(),
                                      std::clamp(channel_ends_[channel], first_, end_) - first_);
    };
    return {samples_of(0), samples_of(1)};
}

void transfer_analysis::look() {
    // A live look starts at the same sample however the stream is cut, and so does a new mean.
    const std::uint64_t from =
        is_live_ ? end_ - std::min<std::uint64_t>(end_, part_.look_size()) : std::max(averaged_, first_);
    const auto rest_of = [&](std::span<const float> line) {
        return line.subspan(std::min<std::size_t>(from - first_, line.size()));
    };
    const std::size_t probes = is_live_ ? 1 : has_looked_ ? 2 : 6;
    const auto [reference, measured] = held();
    delay_ = finder_.find({rest_of(reference), rest_of(measured)}, probes);
    const bool has_passed_unrelated = !is_live_ && has_looked_;
    ++looks_;
    looked_ = end_;
    has_looked_ = true;
    is_settled_ = delay_.exists();
    // A live delay of half a sample must not start the mean again at every look.
    if (!delay_.exists() || (std::abs(remainder()) <= (is_live_ ? 0.6 : 0.5) && !has_passed_unrelated))
        return;
    shift_ = static_cast<std::ptrdiff_t>(std::llround(delay_.samples));
    spectra_.clear();
    averaged_ = from;
}

void transfer_analysis::average(std::uint64_t until) {
    averaged_ = std::max(averaged_, first_);
    const auto [x, y] = held().aligned(shift_, averaged_ - first_, std::max(until, averaged_) - averaged_);
    for (std::size_t done = 0; done < x.size() && !progress_.stopped(); done += piece) {
        const std::size_t count = std::min(piece, x.size() - done);
        const std::uint64_t before = spectra_.window_count();
        spectra_.push(&x[done], &y[done], count);
        progress_.pass(count + 2 * part_.source.framing.fft_size * (spectra_.window_count() - before));
    }
    averaged_ += x.size();
}

void transfer_analysis::drop_before(std::uint64_t sample) {
    for (cpu::aligned_buffer<float>& line : lines_)
        std::copy(line.data() + (sample - first_), line.data() + (end_ - first_), line.data());
    first_ = sample;
}

void transfer_analysis::end_channel(unsigned channel) {
    if (channel < 2)
        channel_ends_[channel] = std::min(channel_ends_[channel], intake_.final_length());
}

void transfer_analysis::end_reading() {
    const denormal_guard guard;
    if (!is_live_ && !is_settled_ && looked_ != end_) {
        // What is left after the last whole reading may be too short to tell.
        const found_delay before = delay_;
        const bool is_short = end_ - looked_ < part_.look_size();
        look();
        if (is_short && !delay_.exists() && before.exists())
            delay_ = before;
    }
    average();
}

void transfer_analysis::end_run() {
    const denormal_guard guard;
    intake_.finish();
    intake_.feed_all();
    if (is_live_ && looked_ != end_)
        look();
    end_reading();
    start_run();
}

void transfer_analysis::start_reading() {
    spectra_.start_reading();
    has_looked_ = is_settled_ = false;
    if (!is_live_)
        drop_before(end_ - std::min<std::uint64_t>(end_ - first_, std::abs(shift_)));
}

void transfer_analysis::start_run() {
    intake_.reset();
    spectra_.break_off();
    first_ = end_ = averaged_ = looked_ = 0;
    channel_ends_.fill(UINT64_MAX);
    next_look_ = is_live_ ? delay_finder::probe_size(part_.source.rate()) / 16 : UINT64_MAX;
}

void transfer_analysis::reset() {
    start_run();
    spectra_.clear();
    progress_.reset();
    has_looked_ = is_settled_ = false;
    delay_ = {};
    shift_ = 0;
    ++looks_;
}

}  // namespace kfft::detail
