#include "video/device/device_backend.hpp"

#include "fft/device/device_provider.hpp"
#include "fft/errors.hpp"
#include "video/cpu/present.hpp"

#include <optional>

namespace kfft::detail::video {
namespace {

/// Runs each operation to its end, from host memory to host memory.
class stepwise_spectrum final : public spectrum {
public:
    stepwise_spectrum(std::shared_ptr<const provider> owner, const spectrum_setup& setup)
        : owner_(std::move(owner)), plane_{setup.format.width, setup.format.height} {
        if (!setup.column_weights.empty())
            frames_ = owner_->make_frame_transform(
                {setup.format, setup.column_weights, setup.row_weights, setup.remove_mean, setup.smoothed});
    }

    void forward(const source_frame& frame, float keep) override {
        video_frame stored;
        for (std::size_t c = 0; c < frame.size(); ++c)
            stored.components[c] = {frame[c].row<const void>(0), static_cast<std::size_t>(frame[c].stride)};
        frames_->load(stored, keep);
    }

    void prepare_numbers(unit wanted) override { unit_ = wanted; }
    void present_numbers(rows target) override { frames_->read_numbers(unit_, target.row<float>(0)); }

    void prepare_colours(const colouring& how) override {
        ranges_.clear();
        for (const auto side : {how.columns, how.rows})
            for (const bin_range range : side)
                ranges_.push_back({range.first, range.count});
        palette_.assign(how.palette.begin(), how.palette.end());
        how_ = {std::span(ranges_).first(how.columns.size()),
                std::span(ranges_).last(how.rows.size()),
                how.phase,
                how.low,
                how.high,
                palette_};
    }
    void present_colours(rows target) override {
        frames_->read_picture(how_, target.row<std::uint32_t>(0), static_cast<std::size_t>(target.stride) / 4);
    }

    void prepare_means(const bin_groups& groups) override {
        averager_.emplace(plane_, groups);
        bins_.resize(2 * plane_.size());
        half_.resize(plane_.size());
    }
    void mean_power(float* means) override {
        frames_->read_numbers(unit::power, bins_.data());
        for (std::size_t y = 0; y < plane_.height; ++y) {
            const float* left = &bins_[plane_.left_target(y) * plane_.width];
            std::reverse_copy(left, left + plane_.width / 2, &half_[y * plane_.columns] + 1);
            half_[y * plane_.columns] = bins_[plane_.right_target(y) * plane_.width + plane_.width / 2];
        }
        averager_->write_means(half_.data(), means);
    }

    void prepare_inverse() override { inverse_ = owner_->make_real_float({plane_.height, plane_.width}); }
    void inverse(const float* bins, float* values) override {
        inverse_->inverse(reinterpret_cast<const std::complex<float>*>(bins), values);
    }

    fence submit() override { return ++submitted_; }
    void wait(fence) override {}

private:
    std::shared_ptr<const provider> owner_;
    half_plane plane_;
    std::unique_ptr<frame_transform> frames_;
    std::unique_ptr<real_transform<float>> inverse_;
    unit unit_ = unit::db;
    std::vector<detail::bin_range> ranges_;
    std::vector<std::uint32_t> palette_;
    detail::colouring how_;
    std::optional<averager> averager_;
    std::vector<float> bins_;
    std::vector<float> half_;
    fence submitted_ = 0;
};

class stepwise_backend final : public backend {
public:
    explicit stepwise_backend(std::shared_ptr<const provider> opened) : provider_(std::move(opened)) {}

    [[nodiscard]] std::string description() const override { return provider_->description(); }
    [[nodiscard]] bool is_device() const override { return true; }
    [[nodiscard]] std::unique_ptr<spectrum> make_spectrum(const spectrum_setup& setup) const override {
        return std::make_unique<stepwise_spectrum>(provider_, setup);
    }
    [[nodiscard]] std::unique_ptr<memory_block> allocate(memory_kind, std::size_t) const override { return nullptr; }

private:
    std::shared_ptr<const provider> provider_;
};

}  // namespace

std::shared_ptr<const backend> open_device_backend(backend_kind kind, const engine_options& options) {
    return std::make_shared<stepwise_backend>(open_device_provider(kind, options));
}

std::shared_ptr<const backend> find_accelerator_backend(const engine_options& options) {
    auto found = find_accelerator(options);
    return found ? std::make_shared<stepwise_backend>(std::move(found)) : nullptr;
}

std::shared_ptr<const backend> adopt_cuda_context(void*, std::shared_ptr<void>) {
    throw backend_failure("this kfft cannot work in another CUDA context");
}

}  // namespace kfft::detail::video
