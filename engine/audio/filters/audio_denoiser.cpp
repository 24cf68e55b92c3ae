#include <kfft/audio_filter.hpp>

#include "audio/filters/filter_core.hpp"
#include "audio/filters/handover.hpp"
#include "audio/filters/noise_finder.hpp"
#include "fft/cpu/real_inverse.hpp"

#include <cmath>

namespace kfft {
namespace detail {
namespace {

/// It rebuilds the noise and subtracts that from the delayed input, which is therefore exact where none is found.
class denoiser_core final : public filter_core {
public:
    denoiser_core(const audio_format& format, const warning_list& warnings)
        : filter_core(format, warnings), frames_(rate), forward_(cpu::make_real_fft<float>(set_, frames_.size, 1)),
          inverse_(set_, frames_.size, 1), profile_(std::make_unique<parcel>(frames_, channels)),
          learner_(frames_, channels, set_), finder_(frames_, channels, set_),
          lines_(channels, line_windows * frames_.size), spectra_(channels, 2 * frames_.bins),
          noise_(channels, frames_.size), frame_(1, frames_.size) {}

    template <class... Noise>
    void offer(const Noise&... noise) {
        offers_.offer(std::make_unique<parcel>(frames_, channels, noise...));
    }

    void adapt(const option_set& options) override {
        most_removed_ = static_cast<float>(1 - std::pow(10.0, -options[opt::reduction] / 20));
        should_learn_ = options[opt::learn];
        filter_core::adapt(options);
    }

    std::size_t latency() override { return frames_.size; }
    std::size_t tail() override { return 0; }

private:
    using parcel = handover<noise_profile>::parcel;
    static constexpr std::size_t line_windows = 3;

    void filter(const piece& samples) override {
        follow_learning();
        if (auto offered = offers_.take())
            offers_.give_back(std::exchange(profile_, std::move(offered)));
        for (std::size_t done = 0; done != samples.length;) {
            const std::size_t count = std::min(samples.length - done, frames_.hop - (end_ & (frames_.hop - 1)));
            for (unsigned channel = 0; channel < channels; ++channel) {
                std::copy_n(samples.in[channel] + done, count, lines_[channel] + end_);
                const float* dry = lines_[channel] + end_ - frames_.size;
                const float* noise = noise_[channel] + (end_ & (frames_.size - 1));
                vectorised([&] { std::transform(dry, dry + count, noise, samples.wet[channel] + done, std::minus{}); });
                if (samples.dry != nullptr)
                    std::copy_n(dry, count, (*samples.dry)[channel] + done);
            }
            done += count;
            end_ += count;
            unbroken_ = samples.is_filler ? 0 : unbroken_ + count;
            heard_ = is_learning_ ? std::min(heard_ + count, unbroken_) : 0;
            if ((end_ & (frames_.hop - 1)) == 0)
                end_hop();
        }
    }

    void follow_learning() {
        if (is_learning_ == should_learn_)
            return;
        is_learning_ = !is_learning_;
        if (is_learning_)
            return;
        if (learner_.is_empty())
            warnings_.add_literal(
                "learn was on for too short a time, so nothing was learnt; half a second or more works best");
        else
            learner_.finish(*profile_, channels);
    }

    void end_hop() {
        const auto frame_of = [&](unsigned channel) { return lines_[channel] + end_ - frames_.size; };
        for (unsigned channel = 0; heard_ >= frames_.size && channel < channels; ++channel)
            learner_.add(channel, frame_of(channel));
        if (profile_->is_known) {
            for (unsigned channel = 0; channel < channels; ++channel)
                forward_->forward(frame_of(channel), frames_.analysis.data(), 1, simd::bin_form::complex,
                                  spectra_[channel]);
            finder_.keep_noise(spectra_, unbroken_ >= frames_.size ? profile_->whole : profile_->cut, most_removed_);
        }
        for (unsigned channel = 0; channel < channels; ++channel) {
            std::fill_n(noise_[channel] + ((end_ - frames_.hop) & (frames_.size - 1)), frames_.hop, 0.0F);
            if (profile_->is_known)
                add_frame(channel);
        }
        if (end_ != line_windows * frames_.size)
            return;
        for (unsigned channel = 0; channel < channels; ++channel)
            std::copy_n(frame_of(channel), frames_.size, lines_[channel]);
        end_ = frames_.size;
    }

    void add_frame(unsigned channel) {
        inverse_.run(spectra_[channel], frame_[0]);
        for (std::size_t first = 0; first < frames_.size; first += frames_.hop)
            vectorised([count = frames_.hop, sums = noise_[channel] + ((end_ + first) & (frames_.size - 1)),
                        values = frame_[0] + first, weights = &frames_.synthesis[first]] {
                for (std::size_t i = 0; i < count; ++i)
                    sums[i] += values[i] * weights[i];
            });
    }

    void forget() override {
        lines_.clear();
        noise_.clear();
        finder_.reset();
        end_ = frames_.size;
        unbroken_ = heard_ = 0;
    }

    const noise_frames frames_;
    std::unique_ptr<cpu::real_fft<float>> forward_;
    cpu::real_inverse<float> inverse_;
    handover<noise_profile> offers_;
    std::unique_ptr<parcel> profile_;
    noise_learner learner_;
    noise_finder finder_;
    std::atomic<float> most_removed_ = 0;
    std::atomic<bool> should_learn_ = false;
    bool is_learning_ = false;
    /// The samples that have come in a row, and those of them that came while it learns.
    std::uint64_t unbroken_ = 0;
    std::uint64_t heard_ = 0;

    /// The input up to `end_`, with at least a window of it.
    planes lines_;
    std::size_t end_ = frames_.size;
    planes spectra_;
    /// A ring of one window, in which the frames overlap.
    planes noise_;
    planes frame_;
};

}  // namespace
}  // namespace detail

using detail::denoiser_core;

audio_denoiser::audio_denoiser(const option_set& options, const audio_format& format) {
    core_ = std::make_unique<denoiser_core>(format, warnings());
    adapt(options);
    if (const std::string path = options[opt::noise]; !path.empty())
        set_noise(recording::read(path));
}

void audio_denoiser::set_noise(const recording& noise) {
    static_cast<denoiser_core&>(*core_).offer(noise);
    core_->warn_if_silent(noise, "the noise is all zeros, so nothing is taken out");
}

void audio_denoiser::clear_noise() {
    static_cast<denoiser_core&>(*core_).offer();
}

}  // namespace kfft
