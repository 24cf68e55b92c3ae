// The mean power of all the frames of another source.
#include "audio/sources/source.hpp"

#include "audio/stft/window_stream.hpp"
#include "common/float_lanes.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace kfft::detail {
namespace {

/// Frames wait in the first cache until they are added.
std::size_t batch_for(std::size_t size) {
    return std::max<std::size_t>(1, 4096 / size);
}

class mean_source final : public audio_source {
public:
    mean_source(std::unique_ptr<audio_source> each, std::size_t size, const window_stream& stream,
                const checkpoint& progress)
        : each_(std::move(each)), stream_(stream), progress_(progress), batch_(batch_for(size) * size), sums_(size) {}

    std::size_t next(spectrum_form form, std::size_t /*most*/, float* frames) override {
        while (!progress_.stopped()) {
            const std::size_t count = each_->next(form, batch_.size() / sums_.size(), batch_.data());
            if (count == 0)
                break;
            add(count);
        }
        if (progress_.stopped() || !stream_.is_finished() || count_ == 0)
            return 0;
        std::ranges::transform(sums_, frames, [&](double sum) { return static_cast<float>(sum / count_); });
        forget();
        return 1;
    }

    void reset() override {
        each_->reset();
        forget();
    }

    std::string use_backend(const backend_part& backend) override { return each_->use_backend(backend); }

private:
    void add(std::size_t count) {
        vectorised([&] {
            for (std::size_t frame = 0; frame < count; ++frame)
                std::transform(sums_.begin(), sums_.end(), &batch_[frame * sums_.size()], sums_.begin(), std::plus{});
        });
        count_ += static_cast<double>(count);
    }

    void forget() {
        std::ranges::fill(sums_, 0.0);
        count_ = 0;
    }

    std::unique_ptr<audio_source> each_;
    const window_stream& stream_;
    const checkpoint& progress_;
    aligned_floats batch_;
    /// A sum in f32 would drift over a long stream.
    std::vector<double> sums_;
    double count_ = 0;
};

}  // namespace

source_layout mean_layout(source_layout each) {
    const std::size_t size = each.cell_count();
    each.memory += static_cast<double>(size * (batch_for(size) * sizeof(float) + sizeof(double)));
    each.timing.first_centre = 0;
    each.timing.most_frames = 1;
    return each;
}

std::unique_ptr<audio_source> make_mean_source(std::unique_ptr<audio_source> each, std::size_t size,
                                               const window_stream& stream, const checkpoint& progress) {
    return std::make_unique<mean_source>(std::move(each), size, stream, progress);
}

}  // namespace kfft::detail
