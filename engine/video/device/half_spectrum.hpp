#pragma once

#include "video/device/fused_frames.hpp"
#include "video/device/general_frames.hpp"

#include <optional>

namespace kfft::detail::video {

/// The loaded frame's spectrum on the device: height rows of width / 2 + 1 values. The fused kernels' second launch
/// waits until someone asks for a result, and then writes only that. One thread at a time.
class half_spectrum {
public:
    half_spectrum(const std::shared_ptr<gpu::plan_context>& context, timeline& time, const spectrum_setup& setup);

    [[nodiscard]] shape size() const { return size_; }
    /// A job with the size filled in.
    [[nodiscard]] spectrum_job new_job() const;
    /// They include those of present.cl. Beside the fused kernels, they are built at the first call.
    const std::shared_ptr<const gpu::kernel_set>& general_kernels();

    void load(const source_frame& frame, float keep);
    /// Empty if there is none yet.
    [[nodiscard]] std::vector<float> smoothed_power();
    void restore_power(const float* power);
    void fetch_mean_luma(float* mean);
    /// The next frame is smoothed with nothing.
    void forget() { loaded_ = has_bins_ = has_power_ = false; }

    /// Whether write_directly can give a result: the fused kernels are in use, and the result is not a smoothed one.
    [[nodiscard]] bool can_write_directly(bool of_power) const { return fused_ && !(of_power && smoothed_); }
    void write_directly(const spectrum_job& job, const row_buffers& buffers);

    /// These allocate what bins() and levels() need, so that those do not.
    void reserve_bins();
    void reserve_levels();
    [[nodiscard]] const gpu::buffer& bins();

    /// Where a kernel finds the levels: in a buffer of power, or else in one of bins.
    struct level_source {
        const gpu::buffer* memory;
        bool has_power;
    };
    [[nodiscard]] level_source levels();

    /// From now on, load() keeps the bins of the frame before.
    void keep_earlier_bins();
    [[nodiscard]] const gpu::buffer& earlier_bins() const { return *earlier_bins_; }

private:
    [[nodiscard]] const gpu::buffer* allocate(std::size_t value_bytes);
    void finish_rows(bool to_bins, bool to_power, float keep);

    std::shared_ptr<gpu::plan_context> context_;
    timeline& time_;
    shape size_;
    bool smoothed_;
    pixel_source source_;
    std::unique_ptr<fused_frames> fused_;
    std::shared_ptr<const gpu::kernel_set> general_kernels_;
    std::optional<general_frames> general_;
    std::optional<small_result> luma_;

    std::vector<std::unique_ptr<gpu::buffer>> owned_;
    const gpu::buffer* bins_ = nullptr;
    const gpu::buffer* earlier_bins_ = nullptr;
    const gpu::buffer* power_ = nullptr;
    bool loaded_ = false;
    bool has_bins_ = false;
    bool has_power_ = false;
};

}  // namespace kfft::detail::video
