#include "fft/device/plane_plan.hpp"

#include <algorithm>

namespace kfft::detail::gpu {
namespace {

/// The largest size there is, where the product overflows.
std::size_t product(std::size_t a, std::size_t b) {
    std::size_t result = 0;
    return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

}  // namespace

std::vector<band> make_bands(const plan_context& context, std::size_t rows, std::size_t row_bytes) {
    // More bands hide little more of the transfer, and each costs a launch.
    constexpr std::size_t most_bands = 4;
    constexpr std::size_t whole_packs = 8;
    const std::size_t count = std::clamp<std::size_t>(rows * row_bytes / context.tuned.band_bytes, 1, most_bands);
    const std::size_t height = (rows + count * whole_packs - 1) / (count * whole_packs) * whole_packs;
    std::vector<band> bands;
    for (std::size_t first = 0; first < rows; first += height) {
        const std::size_t taken = std::min(height, rows - first);
        bands.push_back({first, taken, context.owner->allocate(taken * row_bytes)});
    }
    return bands;
}

plane_plan::plane_plan(std::shared_ptr<plan_context> context, precision bits, shape size, bool real)
    : context_(std::move(context)), size_(size), real_(real), kernels_(owner(), context_->tuned, bits),
      sample_row_bytes_(size.cols * real_bytes(bits) * (real ? 1 : 2)),
      bin_bytes_(product(product(size.rows, bin_columns()), 2 * real_bytes(bits))), bins_(owner().allocate(bin_bytes_)),
      bands_(make_bands(*context_, size.rows, sample_row_bytes_)), work_(owner().make_queue()) {
    std::array<std::size_t, 2> spare_bytes{};
    const auto plan = [&](axis along) {
        both_ways plans{{kernels_, context_->tables, along, direction::forward},
                        {kernels_, context_->tables, along, direction::inverse}};
        for (std::size_t i = 0; i < spare_bytes.size(); ++i)
            spare_bytes[i] = std::max({spare_bytes[i], plans.forward.spare_bytes()[i], plans.inverse.spare_bytes()[i]});
        return plans;
    };
    rows_.reserve(bands_.size());
    for (const band& each : bands_)
        rows_.push_back(plan({.batches = each.rows, .length = size.cols, .real = real}));
    if (size.rows > 1)
        columns_ = plan({.length = size.rows, .inner = bin_columns()});
    for (std::size_t i = 0; i < spares_.size(); ++i)
        if (spare_bytes[i] > 0)
            spares_[i] = owner().allocate(spare_bytes[i]);
}

void plane_plan::forward(const void* samples, void* bins) {
    for (std::size_t i = 0; i < bands_.size(); ++i) {
        const band& each = bands_[i];
        work_->upload(static_cast<const std::byte*>(samples) + each.first_row * sample_row_bytes_,
                      each.rows * sample_row_bytes_, *each.memory);
        enqueue_rows(i);
    }
    enqueue_columns();
    read_bins(bins);
}

void plane_plan::inverse(const void* bins, void* samples) {
    work_->upload(bins, bin_bytes_, *bins_);
    if (columns_)
        columns_->inverse.enqueue(*work_, {bins_.get()}, {bins_.get()}, spares_);
    for (std::size_t i = 0; i < bands_.size(); ++i) {
        const band& each = bands_[i];
        rows_[i].inverse.enqueue(*work_, bins_of(each), {each.memory.get()}, spares_);
        work_->download(*each.memory, static_cast<std::byte*>(samples) + each.first_row * sample_row_bytes_,
                        {each.rows * sample_row_bytes_});
    }
    work_->finish();
}

void plane_plan::enqueue_rows(std::size_t band_index) {
    const band& each = bands_[band_index];
    rows_[band_index].forward.enqueue(*work_, {each.memory.get()}, bins_of(each), spares_);
}

void plane_plan::enqueue_columns() {
    if (columns_)
        columns_->forward.enqueue(*work_, {bins_.get()}, {bins_.get()}, spares_);
}

void plane_plan::read_bins(void* bins) {
    work_->download(*bins_, bins, {bin_bytes_});
    work_->finish();
}

}  // namespace kfft::detail::gpu
