#include <kfft/audio_filter.hpp>

#include "audio/filters/convolution.hpp"
#include "audio/filters/filter_core.hpp"
#include "audio/filters/handover.hpp"
#include "fft/denormal_guard.hpp"

namespace kfft {
namespace detail {
namespace {

/// A response in use. Responses are cross-faded at their inputs: a new one then needs no past, and an old one rings
/// out.
struct voice {
    voice(const fitted_response& response, std::size_t delay, const cpu::instruction_set& set, double rate)
        : work(response, delay, set), input(rate, 0), output(rate, 1), unheard(work.latency() + work.tail()) {}

    convolution work;
    glide input;
    /// It falls only to make room for another voice.
    glide output;
    /// The samples that are still to come out once the input is off.
    std::size_t unheard;
};

class convolver_core final : public filter_core {
public:
    convolver_core(const audio_format& format, const warning_list& warnings)
        : filter_core(format, warnings), wet_(channels, filter_piece), dry_(channels, filter_piece) {
        voices_.reserve(most_voices);
    }

    void offer(const fitted_response& response) {
        const denormal_guard guard;
        offers_.offer(std::make_unique<handover<voice>::parcel>(response, delay, set_, rate));
    }

    std::size_t latency() override {
        take_offer();
        return voices_.back()->work.latency();
    }

    std::size_t tail() override {
        const std::size_t late = latency();
        std::size_t longest = late;
        for (const auto& each : voices_)
            longest = std::max(longest, each->unheard);
        return longest - late;
    }

    /// It is set before the first offer.
    std::size_t delay = 0;

private:
    static constexpr std::size_t most_voices = 4;

    void take_offer() {
        if (!offers_.has_offer())
            return;
        if (voices_.size() == most_voices)
            return voices_.front()->output.aim_at(0);
        for (const auto& older : voices_)
            older->input.aim_at(0);
        voices_.push_back(offers_.take());
        voices_.back()->input.aim_at(1);
        if (!has_started())
            keep_only_newest();
    }

    void keep_only_newest() {
        while (voices_.size() > 1)
            retire(0);
        voices_.front()->input.jump_to(1);
    }

    void retire(std::size_t index) {
        offers_.give_back(std::move(voices_[index]));
        voices_.erase(voices_.begin() + std::ptrdiff_t(index));
    }

    void filter(const piece& samples) override {
        take_offer();
        run(*voices_.back(), samples);
        for (std::size_t index = voices_.size() - 1; index-- != 0;) {
            voice& older = *voices_[index];
            if (older.input.is_off())
                older.unheard -= std::min(older.unheard, samples.length);
            run(older, {samples.in, samples.length, samples.is_filler, wet_, samples.dry != nullptr ? &dry_ : nullptr});
            older.output.fill({gains_[0], samples.length});
            add_faded(wet_, samples.length, samples.wet);
            if (samples.dry != nullptr)
                add_faded(dry_, samples.length, *samples.dry);
            if ((older.input.is_off() && older.unheard == 0) || older.output.is_off())
                retire(index);
        }
    }

    void run(voice& one, const piece& samples) {
        if (!one.input.is_moving() && !one.input.is_off())
            return one.work.run(samples.in, samples.length, samples.wet, samples.dry);
        one.input.fill({gains_[0], samples.length});
        for (unsigned channel = 0; channel < channels; ++channel)
            scale_by(samples.in[channel], gains_[0], samples.length, samples.wet[channel]);
        one.work.run(samples.wet, samples.length, samples.wet, samples.dry);
    }

    void add_faded(planes& values, std::size_t length, planes& sums) {
        for (unsigned channel = 0; channel < channels; ++channel) {
            scale_by(values[channel], gains_[0], length, values[channel]);
            add_to(sums[channel], values[channel], length);
        }
    }

    void forget() override {
        keep_only_newest();
        voices_.front()->work.reset();
    }

    handover<voice> offers_;
    /// The oldest first.
    std::vector<handover<voice>::pointer> voices_;
    planes wet_;
    planes dry_;
    planes gains_{1, filter_piece};
};

constexpr const char* silent_response = "the response is all zeros, so it gives silence";

convolver_core& convolver_of(filter_core& core) {
    return static_cast<convolver_core&>(core);
}

}  // namespace
}  // namespace detail

using namespace detail;

audio_convolver::audio_convolver(const option_set& options, const audio_format& format) {
    core_ = std::make_unique<convolver_core>(format, warnings());
    adapt(options);
    if (const std::string path = options[opt::response]; !path.empty())
        set_response(recording::read(path));
    else
        clear_response();
}

audio_convolver audio_convolver::for_clips(const option_set& options, const audio_format& format,
                                           const recording& response) {
    audio_convolver made;
    made.core_ = std::make_unique<convolver_core>(format, made.warnings());
    made.adapt(options);
    const fitted_response fitted(response, format.rate, format.channels);
    convolver_of(*made.core_).delay = quickest_delay(fitted.length());
    convolver_of(*made.core_).offer(fitted);
    made.core_->warn_if_silent(response, silent_response);
    return made;
}

void audio_convolver::set_response(const recording& response) {
    convolver_of(*core_).offer({response, core_->rate, core_->channels});
    core_->warn_if_silent(response, silent_response);
}

void audio_convolver::clear_response() {
    convolver_of(*core_).offer(fitted_response(core_->channels));
}

}  // namespace kfft
