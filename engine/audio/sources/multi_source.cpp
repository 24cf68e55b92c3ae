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
#include <utility>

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

    /// Writes its own bands among those of each row, which is one channel of a frame.
    void run(const pyramid& rates, std::size_t frames, float* rows) {
        std::size_t listed = 0;
        for (std::size_t frame = 0; frame < frames; ++frame)
            for (std::size_t channel = 0; channel < channels_; ++channel) {
                const pyramid::view seen = rates.read(plan_.window, frame, channel);
                places_[listed++] = {seen.samples, seen.phase,
                                     removes_mean_ ? rates.mean(plan_.window, frame, channel) : 0};
                if (listed == places_.size() || (frame + 1 == frames && channel + 1 == channels_))
                    rows = write_rows({places_.data(), std::exchange(listed, 0)}, rows);
            }
    }

private:
    resolution_worker(const source_parts& parts, const resolution& planned, const pyramid& rates,
                      const provider& backend, const window_function& window)
        : plan_(planned), map_(parts, plan_.sizes.fft_size, window.noise_bandwidth(plan_.sizes.fft_size), plan_.bands,
                               plan_.transform_size() / 2 + 1),
          channels_(parts.input.transformed()), averaged_(parts.input.averaged()), row_size_(parts.bands.count),
          removes_mean_(parts.input.removes_mean) {
        const audio_gain gain(window, parts.normalization, parts.input);
        const unsigned level = plan_.window.level;
        const std::vector<float> full = window.scaled(std::ldexp(gain.overall, int(level)) / std::sqrt(averaged_));
        // The window as each phase samples it.
        std::vector<float> shapes;
        for (const std::size_t phase : rates.phases(plan_.window))
            for (std::size_t at = phase; at < full.size(); at += std::size_t{1} << level)
                shapes.push_back(full[at]);
        const framing_part sizes{.fft_size = plan_.transform_size(), .window_size = plan_.window.taps()};
        transform_ = backend.make_window_transform(
            {conditioning_of(parts.input, sizes), shapes, static_cast<float>(gain.edge), averaged_});
        const std::size_t at_once = std::max(map_.best_count(), transform_->best_count());
        places_.resize(at_once * averaged_);
        power_.resize(at_once * map_.input_size());
        levels_.resize(at_once * map_.size());
    }

    [[nodiscard]] float* write_rows(std::span<const window_place> places, float* rows) {
        const std::size_t count = places.size() / averaged_;
        transform_->run(places, spectrum_form::power, power_.data(), map_.input_size());
        map_.apply(power_.data(), levels_.data(), count);
        const std::vector<std::size_t>& bands = plan_.bands;
        const bool are_neighbours = bands.back() - bands.front() + 1 == bands.size();
        for (const float* levels = levels_.data(); levels != levels_.data() + count * bands.size();
             levels += bands.size(), rows += row_size_)
            if (are_neighbours)
                std::copy_n(levels, bands.size(), rows + bands.front());
            else
                for (std::size_t index = 0; index < bands.size(); ++index)
                    rows[bands[index]] = levels[index];
        return rows;
    }

    resolution plan_;
    band_map map_;
    std::size_t channels_;
    std::size_t averaged_;
    std::size_t row_size_;
    bool removes_mean_;
    std::unique_ptr<window_transform> transform_;
    std::vector<window_place> places_;
    aligned_floats power_;
    aligned_floats levels_;
};

class multi_source final : public audio_source {
public:
    multi_source(const source_parts& parts, window_stream& stream, checkpoint& progress)
        : parts_(parts), progress_(progress), resolutions_(plan_resolutions(parts)),
          rates_(stream, windows_of(resolutions_), parts.input.removes_mean), frame_work_(parts.framing.hop_size) {
        for (const resolution& each : resolutions_)
            frame_work_ += each.transform_size() * parts.input.transformed();
    }

    std::size_t next(spectrum_form, std::size_t most, float* frames) override {
        const std::size_t count = rates_.take(std::min(most, 1 + checkpoint::work_between_checks / frame_work_));
        if (parts_.omits_shortest)
            std::fill_n(frames, count * parts_.input.kept() * parts_.bands.count, 0.0F);
        for (resolution_worker& worker : workers_)
            worker.run(rates_, count, frames);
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
    layout.transforms.clear();
    for (const resolution& each : resolutions) {
        if (!parts.omits_shortest || each.sizes.fft_size != parts.framing.fft_size)
            layout.transforms.push_back(each.transform_size());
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
