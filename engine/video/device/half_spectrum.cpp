#include "video/device/half_spectrum.hpp"

#include "fft/log.hpp"

#include <kfft/error.hpp>

#include <numeric>
#include <utility>

namespace kfft::detail::video {

half_spectrum::half_spectrum(const std::shared_ptr<gpu::plan_context>& context, timeline& time,
                             const spectrum_setup& setup)
    : context_(context), time_(time), size_{setup.format.height, setup.format.width}, smoothed_(setup.smoothed),
      source_(time, setup), fused_(fused_frames::make(*context, setup)) {
    log_line(log_level::info, time.owner().description() + " takes " + std::to_string(size_.cols) + "x" +
                                  std::to_string(size_.rows) + " frames with the " + (fused_ ? "fused" : "general") +
                                  " kernels");
    if (!fused_) {
        general_.emplace(context, general_kernels(), time.work(), setup);
        bins_ = &general_->spare_bins();
    }
    if (smoothed_)
        power_ = allocate(sizeof(float));
    if (setup.measures_luma) {
        const std::size_t count = fused_ ? fused_->luma_sum_count() : size_.rows;
        luma_.emplace(time, count * sizeof(float),
                      [count, pixels = size_.size(), black = setup.format.black](const std::byte* bytes, void* mean) {
                          const auto* sums = reinterpret_cast<const float*>(bytes);
                          const double total = std::accumulate(sums, sums + count, 0.0);
                          *static_cast<float*>(mean) = static_cast<float>(total / static_cast<double>(pixels) - black);
                      });
    }
}

spectrum_job half_spectrum::new_job() const {
    spectrum_job job{};
    job.width = job.columns = size_.cols;
    job.height = job.rows = size_.rows;
    job.widest = 1;
    job.bins = {0, job.width / 2 + 1};
    return job;
}

const std::shared_ptr<const gpu::kernel_set>& half_spectrum::general_kernels() {
    if (general_kernels_)
        return general_kernels_;
    const gpu::kernel_source basics{kernel_text::video_basics, {}};
    const gpu::kernel_source pixels{kernel_text::pixels, {"weigh_pixels"}};
    const gpu::kernel_source present{kernel_text::present, {"smooth_power", "present_levels", "present_phases"}};
    const auto build = [&](std::initializer_list<gpu::kernel_source> sources) {
        return std::make_shared<gpu::kernel_set>(time_.owner(), context_->tuned, gpu::precision::f32, sources);
    };
    // One program, since each build has a fixed cost too.
    general_kernels_ = fused_ ? build({basics, present}) : build({gpu::line_kernels(), basics, pixels, present});
    return general_kernels_;
}

const gpu::buffer* half_spectrum::allocate(std::size_t value_bytes) {
    return owned_.emplace_back(time_.owner().allocate(size_.half_size() * value_bytes)).get();
}

void half_spectrum::load(const source_frame& frame, float keep) {
    gpu::queue& work = *time_.work();
    const device_pixels pixels = source_.take(frame);
    const gpu::buffer* luma_sums = luma_ ? &luma_->memory() : nullptr;
    const bool keeps_bins = earlier_bins_ != nullptr;
    if (keeps_bins)
        std::swap(bins_, earlier_bins_);
    keep = has_power_ ? keep : 0;
    loaded_ = true;
    has_bins_ = !fused_;
    has_power_ = smoothed_;

    if (fused_) {
        fused_->enqueue_columns(work, pixels, luma_sums);
        if (keeps_bins || smoothed_)
            finish_rows(keeps_bins, smoothed_, keep);
    } else if (general_) {
        general_->enqueue(pixels, *bins_, luma_sums);
        spectrum_job job = new_job();
        job.keep = keep;
        if (smoothed_)
            work.launch((*general_kernels_)["smooth_power"], {size_.rows, general_kernels_->tuned.group_size}, job,
                        {bins_, power_});
    }
}

void half_spectrum::finish_rows(bool to_bins, bool to_power, float keep) {
    spectrum_job job = new_job();
    job.results = (to_bins ? half_bins : 0) | (to_power ? half_power : 0);
    job.keep = keep;
    write_directly(job, {.bins = bins_, .power = power_});
    has_bins_ |= to_bins;
    has_power_ |= to_power;
}

void half_spectrum::write_directly(const spectrum_job& job, const row_buffers& buffers) {
    fused_->enqueue_rows(*time_.work(), job, buffers);
}

std::vector<float> half_spectrum::smoothed_power() {
    if (!smoothed_ || !has_power_)
        return {};
    std::vector<float> power(size_.half_size());
    time_.work()->copy({{power_}, gpu::location::on_host(power.data()), power.size() * sizeof(float)});
    time_.settle();
    return power;
}

void half_spectrum::restore_power(const float* power) {
    if (!smoothed_)
        return;
    time_.work()->copy({gpu::location::on_host(power), {power_}, size_.half_size() * sizeof(float)});
    has_power_ = true;
}

void half_spectrum::fetch_mean_luma(float* mean) {
    if (!luma_) {
        time_.settle();
        throw backend_error("this spectrum was not set up to measure luma");
    }
    luma_->fetch(mean);
}

void half_spectrum::reserve_bins() {
    if (bins_ == nullptr)
        bins_ = allocate(2 * sizeof(float));
}

void half_spectrum::reserve_levels() {
    if (fused_ && power_ == nullptr && earlier_bins_ == nullptr)
        power_ = allocate(sizeof(float));
}

const gpu::buffer& half_spectrum::bins() {
    reserve_bins();
    if (fused_ && !has_bins_)
        finish_rows(true, false, 0);
    return *bins_;
}

half_spectrum::level_source half_spectrum::levels() {
    reserve_levels();
    if (fused_ && power_ != nullptr && !has_bins_ && !has_power_ && !smoothed_)
        finish_rows(false, true, 0);
    const bool from_power = has_power_ || bins_ == nullptr;
    return {from_power ? power_ : bins_, from_power};
}

void half_spectrum::keep_earlier_bins() {
    if (earlier_bins_ != nullptr)
        return;
    reserve_bins();
    if (loaded_)
        static_cast<void>(bins());
    earlier_bins_ = allocate(2 * sizeof(float));
}

}  // namespace kfft::detail::video
