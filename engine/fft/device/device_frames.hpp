#pragma once

#include "fft/device/transform_plan.hpp"
#include "fft/frame_transform.hpp"

namespace kfft::detail::gpu {

/// A frame's whole way on the device: the pixels go up as stored, and numbers or colours come back.
class device_frames final : public frame_transform {
public:
    device_frames(const std::shared_ptr<plan_context>& context, const frame_setup& setup);

    void load(const video_frame& frame, float keep) override;
    void read_numbers(unit wanted, float* values) override;
    void read_picture(const colouring& how, std::uint32_t* pixels, std::size_t stride) override;

    [[nodiscard]] transform_plan& transform() { return transform_; }
    /// The next frame is smoothed with nothing.
    void forget_power() { has_power_ = false; }

private:
    /// Stored rows that hold one component, or several side by side. They travel with their padding, in one piece.
    struct plane {
        const std::byte* first = nullptr;
        std::size_t stride = 0;
        std::size_t row_bytes = 0;
        /// One for each of the transform's stripes, each of `capacity` bytes.
        std::vector<std::unique_ptr<buffer>> stripes;
        std::size_t capacity = 0;

        [[nodiscard]] std::size_t bytes(std::size_t rows) const { return (rows - 1) * stride + row_bytes; }
    };

    [[nodiscard]] std::span<plane> find_planes(const video_frame& frame);
    void make_room(plane& stored);
    void weigh(std::size_t stripe_index, bool sums_only);
    void update_colour_table(const colouring& how);
    void present(spectrum_job job, const std::vector<stripe>& stripes, void* output, std::size_t stride);

    std::shared_ptr<plan_context> context_;
    std::shared_ptr<const kernel_set> kernels_;
    std::shared_ptr<queue> work_;
    transform_plan transform_;
    pixel_job pixel_job_{};
    spectrum_job spectrum_job_{};
    std::array<plane, 3> planes_{};
    std::array<const plane*, 3> plane_of_component_{};
    std::unique_ptr<buffer> column_weights_;
    std::unique_ptr<buffer> row_weights_;
    std::unique_ptr<buffer> row_sums_;
    std::unique_ptr<buffer> power_;
    bool has_power_ = false;

    shape picture_size_{0, 0};
    std::vector<stripe> picture_;
    std::vector<std::uint32_t> colour_table_;
    std::vector<std::uint32_t> uploaded_colour_table_;
    std::unique_ptr<buffer> colours_;
};

}  // namespace kfft::detail::gpu
