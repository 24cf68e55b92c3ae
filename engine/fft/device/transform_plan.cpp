#include "fft/device/transform_plan.hpp"

#include <algorithm>

namespace kfft::detail::gpu {
namespace {

/// The largest size there is, where the product overflows.
std::size_t product(std::size_t a, std::size_t b) {
    std::size_t result = 0;
    return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

/// The fused kernels cost a build for each size, which a small transform never wins back.
bool pays_to_fuse(precision bits, shape size, transform_kind kind) {
    return bits == precision::f32 && kind == transform_kind::real && size.batch == 1 && size.size() >= 256 * 256;
}

}  // namespace

std::vector<stripe> make_stripes(const plan_context& context, std::size_t rows, std::size_t row_bytes,
                                 std::size_t most_stripes) {
    constexpr std::size_t whole_packs = 8;
    const std::size_t count = std::clamp<std::size_t>(rows * row_bytes / context.tuned.stripe_bytes, 1, most_stripes);
    const std::size_t height = (rows + count * whole_packs - 1) / (count * whole_packs) * whole_packs;
    std::vector<stripe> stripes;
    for (std::size_t first = 0; first < rows; first += height) {
        const std::size_t taken = std::min(height, rows - first);
        stripes.push_back({first, taken, context.owner->allocate(taken * row_bytes)});
    }
    return stripes;
}

transform_plan::transform_plan(const std::shared_ptr<plan_context>& context, precision bits, shape size,
                               transform_kind kind)
    : transform_plan(context,
                     std::make_shared<kernel_set>(*context->owner, context->tuned, bits,
                                                  std::initializer_list<kernel_source>{line_kernels()}),
                     context->owner->make_queue(), size, kind, true) {}

transform_plan::transform_plan(std::shared_ptr<plan_context> context, std::shared_ptr<const kernel_set> kernels,
                               std::shared_ptr<queue> work, shape size, transform_kind kind, bool may_fuse)
    : context_(std::move(context)), size_(size), kind_(kind), kernels_(std::move(kernels)),
      sample_row_bytes_(size.cols * real_bytes(bits()) * (kind == transform_kind::real ? 1 : 2)),
      bin_bytes_(product(product(size.all_rows(), bin_columns()), 2 * real_bytes(bits()))),
      bins_(owner().allocate(bin_bytes_)),
      fused_(may_fuse && pays_to_fuse(bits(), size, kind) ? fused_real_plan::make(*context_, size) : nullptr),
      // More than four stripes hide little more of the transfer, and each costs a launch.
      stripes_(make_stripes(*context_, size.all_rows(), sample_row_bytes_, fused_ || size.batch > 1 ? 1 : 4)),
      work_(std::move(work)) {
    std::array<std::size_t, 2> spare_bytes{};
    const auto plan = [&](line_set along) {
        both_ways plans{{*kernels_, context_->tables, along, direction::forward},
                        {*kernels_, context_->tables, along, direction::inverse}};
        for (std::size_t i = 0; i < spare_bytes.size(); ++i)
            spare_bytes[i] = std::max({spare_bytes[i], plans.forward.spare_bytes()[i], plans.inverse.spare_bytes()[i]});
        return plans;
    };
    rows_.reserve(stripes_.size());
    for (const stripe& each : stripes_)
        rows_.push_back(plan({.batches = each.rows, .length = size.cols, .real = kind == transform_kind::real}));
    if (size.rows > 1)
        columns_ = plan({.length = size.rows, .inner = bin_columns()});
    for (std::size_t i = 0; i < spares_.size(); ++i)
        if (spare_bytes[i] > 0)
            spares_[i] = owner().allocate(spare_bytes[i]);
}

template <class Then>
void transform_plan::enqueue_inverse(const buffer& source, Then then) {
    for (std::size_t row = 0; columns_ && row < size_.all_rows(); row += size_.rows)
        columns_->inverse.enqueue(*work_, {&source, row * bin_columns()}, {bins_.get(), row * bin_columns()}, spares_);
    for (std::size_t i = 0; i < stripes_.size(); ++i) {
        const stripe& each = stripes_[i];
        rows_[i].inverse.enqueue(*work_, {columns_ ? bins_.get() : &source, each.first_row * bin_columns()},
                                 {each.memory.get()}, spares_);
        then(each);
    }
}

void transform_plan::forward(const void* samples, void* bins) {
    for (std::size_t i = 0; i < stripes_.size(); ++i) {
        const stripe& each = stripes_[i];
        work_->upload({location::on_host(static_cast<const std::byte*>(samples) + each.first_row * sample_row_bytes_),
                       {each.memory.get()},
                       each.rows * sample_row_bytes_});
        if (!fused_)
            enqueue_rows(i, *bins_);
    }
    if (fused_)
        fused_->enqueue(*work_, *stripes_.front().memory, *bins_);
    else
        enqueue_columns(*bins_);
    work_->download({{bins_.get()}, location::on_host(bins), bin_bytes_});
    work_->finish();
}

void transform_plan::inverse(const void* bins, void* samples) {
    work_->upload({location::on_host(bins), {bins_.get()}, bin_bytes_});
    enqueue_inverse(*bins_, [&](const stripe& done) {
        work_->download({{done.memory.get()},
                         location::on_host(static_cast<std::byte*>(samples) + done.first_row * sample_row_bytes_),
                         done.rows * sample_row_bytes_});
    });
    work_->finish();
}

void transform_plan::enqueue_rows(std::size_t stripe_index, const buffer& bins) {
    const stripe& each = stripes_[stripe_index];
    rows_[stripe_index].forward.enqueue(*work_, {each.memory.get()}, {&bins, each.first_row * bin_columns()}, spares_);
}

void transform_plan::enqueue_columns(const buffer& bins) {
    for (std::size_t row = 0; columns_ && row < size_.all_rows(); row += size_.rows)
        columns_->forward.enqueue(*work_, {&bins, row * bin_columns()}, {&bins, row * bin_columns()}, spares_);
}

void transform_plan::enqueue_inverse(const buffer& source) {
    enqueue_inverse(source, [](const stripe&) {});
}

}  // namespace kfft::detail::gpu
