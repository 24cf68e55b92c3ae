// The source with several resolutions, as multi_plan.hpp lays them out.
#include "audio/sources/source.hpp"

#include "audio/sources/multi_plan.hpp"
#include "audio/steps/band_map.hpp"
#include "audio/stft/audio_gain.hpp"
#include "fft/provider.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace kfft::detail {
namespace {

std::vector<placed_window> windows_of(const std::vector<resolution>& resolutions) {
    std::vector<placed_window> windows(resolutions.size());
    std::transform(resolutions.begin(), resolutions.end(), windows.begin(), std::mem_fn(&resolution::window));
    return windows;
}

/// Turns the samples of one resolution into its bands. One thread at a time.
class resolution_worker {
public:
    resolution_worker(const source_parts& parts, const resolution& planned, const pyramid& rates,
                      const provider& backend)
        : resolution_worker(parts, planned, rates, backend, parts.window.weights(planned.window.length)) {}

    /// Writes its own bands among those of one channel, as the mean over `count` channels from `first` on.
    void run(const pyramid& rates, std::size_t frame, std::size_t first, std::size_t count, float* bands) {
        transform_->to_power(input(rates, frame, first), power_.data());
        for (std::size_t other = 1; other < count; ++other) {
            transform_->to_power(input(rates, frame, other), other_power_.data());
            std::transform(power_.begin(), power_.end(), other_power_.begin(), power_.begin(), std::plus{});
        }
        map_.apply(power_.data(), levels_.data());
        for (std::size_t index = 0; index < levels_.size(); ++index)
            bands[plan_.bands[index]] = levels_[index];
    }

private:
    resolution_worker(const source_parts& parts, const resolution& planned, const pyramid& rates,
                      const provider& backend, const window_function& window)
        : plan_(planned), map_(parts, plan_.sizes.fft_size, window.noise_bandwidth(plan_.sizes.fft_size), plan_.bands,
                               plan_.transform_size() / 2 + 1),
          power_(map_.input_size()), other_power_(power_.size()), levels_(plan_.bands.size()) {
        const audio_gain gain(window, parts.normalization, parts.input);
        const unsigned level = plan_.window.level;
        const unsigned averaged = parts.input.averaged();
        const std::vector<float> full = window.scaled(std::ldexp(gain.overall, int(level)) / std::sqrt(averaged));
        const std::vector<std::size_t> phases = rates.phases(plan_.window);
        for (const std::size_t phase : phases)
            for (std::size_t at = phase; at < full.size(); at += std::size_t{1} << level)
                shapes_.push_back(full[at]);

        std::vector<float> weights(plan_.transform_size(), 1.0F);
        if (phases.size() == 1) {
            // The one shape can be fused into the transform.
            framing_part sizes{.fft_size = plan_.transform_size(), .window_size = plan_.window.taps()};
            conditioner_.emplace(parts.input, sizes);
            std::copy(shapes_.begin(), shapes_.end(), weights.begin() + std::ptrdiff_t(framing(sizes).offset));
            shapes_ = {};
        } else {
            weighted_.resize(weights.size());
        }
        transform_ = backend.make_window_transform({weights, static_cast<float>(gain.edge)});
    }

    [[nodiscard]] const float* input(const pyramid& rates, std::size_t frame, std::size_t channel) {
        const pyramid::view seen = rates.read(plan_.window, frame, channel);
        if (conditioner_)
            return conditioner_->apply(seen.samples);
        const std::size_t taps = plan_.window.taps();
        vectorised([samples = seen.samples, taps, shape = &shapes_[seen.phase * taps], out = weighted_.data()] {
            std::transform(samples, samples + taps, shape, out, std::multiplies{});
        });
        return weighted_.data();
    }

    resolution plan_;
    band_map map_;
    std::optional<window_conditioner> conditioner_;
    /// The window as each phase samples it.
    std::vector<float> shapes_;
    aligned_floats weighted_;
    std::unique_ptr<window_transform> transform_;
    aligned_floats power_;
    aligned_floats other_power_;
    std::vector<float> levels_;
};

class multi_source final : public audio_source {
public:
    multi_source(const source_parts& parts, window_stream& stream, checkpoint& progress)
        : parts_(parts), progress_(progress), resolutions_(plan_resolutions(parts)),
          rates_(stream, windows_of(resolutions_)), frame_work_(parts.framing.hop_size) {
        for (const resolution& each : resolutions_)
            frame_work_ += each.transform_size() * parts.input.transformed();
    }

    std::size_t next(source_form, std::size_t most, float* frames) override {
        const std::size_t count = rates_.take(std::min(most, 1 + checkpoint::work_between_checks / frame_work_));
        const std::size_t channels = parts_.input.kept();
        if (parts_.omits_shortest)
            std::fill_n(frames, count * channels * parts_.bands.count, 0.0F);
        for (std::size_t frame = 0; frame < count; ++frame)
            for (std::size_t channel = 0; channel < channels; ++channel, frames += parts_.bands.count)
                for (resolution_worker& worker : workers_)
                    worker.run(rates_, frame, channel, parts_.input.averaged(), frames);
        progress_.pass(count * frame_work_);
        return count;
    }

    void reset() override { rates_.reset(); }

    std::string use_backend(const backend_part& backend) override {
        const auto opened = open_provider(backend.kind, backend.engine());
        std::vector<resolution_worker> workers;
        workers.reserve(resolutions_.size());
        for (const resolution& each : resolutions_)
            if (!parts_.omits_shortest || each.sizes.fft_size != parts_.framing.fft_size)
                workers.emplace_back(parts_, each, rates_, *opened);
        rates_.use_backend(backend.kind);
        workers_ = std::move(workers);
        return opened->description();
    }

private:
    source_parts parts_;
    checkpoint& progress_;
    std::vector<resolution> resolutions_;
    pyramid rates_;
    std::size_t frame_work_;
    std::vector<resolution_worker> workers_;
};

}  // namespace

bool needs_longer_windows(const source_parts& parts) {
    return plan_resolutions(parts).back().sizes.fft_size != parts.framing.fft_size;
}

std::vector<std::size_t> multi_window_sizes(const source_parts& parts) {
    std::vector<std::size_t> sizes(parts.bands.count);
    for (const resolution& each : plan_resolutions(parts))
        for (const std::size_t band : each.bands)
            sizes[band] = each.window.length;
    return sizes;
}

source_layout multi_layout(const source_parts& parts) {
    const std::vector<resolution> resolutions = plan_resolutions(parts);
    const std::vector<placed_window> windows = windows_of(resolutions);
    source_layout layout = stft_layout(parts);
    layout.windows = span_of(windows, parts);
    layout.timing = framing(layout.windows);
    layout.memory = pyramid::memory(parts, windows);
    for (const resolution& each : resolutions) {
        // A window is made in double precision at the full rate.
        layout.memory +=
            static_cast<double>(each.transform_size()) * transform_bytes + 16.0 * double(each.window.length);
        layout.longest_window = std::max(layout.longest_window, each.window.length);
    }
    return layout;
}

std::unique_ptr<audio_source> make_multi_source(const source_parts& parts, window_stream& stream,
                                                checkpoint& progress) {
    return std::make_unique<multi_source>(parts, stream, progress);
}

}  // namespace kfft::detail
