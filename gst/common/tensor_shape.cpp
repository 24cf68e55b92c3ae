#include "gst/common/tensor_shape.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>
#include <string_view>

namespace kfft::gst {
namespace {

/// Empty for text that is no list of dimensions.
tensor_sizes sizes_in(const GValue* value) {
    if (value == nullptr || !G_VALUE_HOLDS_STRING(value) || g_value_get_string(value) == nullptr)
        return {};
    const std::string_view text = g_value_get_string(value);
    const char* const end = text.data() + text.size();
    tensor_sizes sizes;
    for (const char* at = text.data();;) {
        const auto [after, fault] = std::from_chars(at, end, sizes.emplace_back());
        if (fault != std::errc() || (after != end && *after != ':'))
            return {};
        if (after == end)
            return sizes;
        at = after + 1;
    }
}

const GValue* dimensions_in(const GstCaps* caps) {
    return gst_structure_get_value(gst_caps_get_structure(caps, 0), "dimensions");
}

tensor_sizes without_ones(tensor_sizes sizes) {
    std::erase(sizes, 1);
    return sizes;
}

bool holds_the_same_values(const tensor_sizes& ours, const tensor_sizes& theirs) {
    return !theirs.empty() && std::ranges::is_permutation(without_ones(ours), without_ones(theirs));
}

/// Writes the axes from `axis` inwards, and returns the end.
float* gather(const float* from, const tensor_sizes& sizes, const tensor_sizes& strides, std::size_t axis, float* to) {
    for (std::size_t i = 0; i < sizes[axis]; ++i, from += strides[axis]) {
        if (axis == 0)
            *to++ = *from;
        else
            to = gather(from, sizes, strides, axis - 1, to);
    }
    return to;
}

}  // namespace

std::string dimensions_text(tensor_sizes sizes) {
    sizes.resize(4, 1);
    std::string text;
    for (const std::size_t size : sizes)
        text.append(text.empty() ? "" : ":").append(std::to_string(size));
    return text;
}

caps_ptr with_dimensions_of(const GstCaps* offer, caps_ptr ours) {
    const GValue* offered = dimensions_in(offer);
    if (offered == nullptr || gst_value_intersect(nullptr, offered, dimensions_in(ours.get())))
        return ours;
    const tensor_sizes own = sizes_in(dimensions_in(ours.get()));
    const bool is_list = GST_VALUE_HOLDS_LIST(offered);
    for (guint i = 0; i < (is_list ? gst_value_list_get_size(offered) : 1); ++i) {
        const GValue* choice = is_list ? gst_value_list_get_value(offered, i) : offered;
        if (holds_the_same_values(own, sizes_in(choice))) {
            gst_caps_set_value(ours.get(), "dimensions", choice);
            break;
        }
    }
    return ours;
}

tensor_order::tensor_order(const tensor_sizes& ours, const GstCaps* output) {
    const tensor_sizes theirs = sizes_in(dimensions_in(output));
    if (!holds_the_same_values(ours, theirs) || without_ones(ours) == without_ones(theirs))
        return;
    sizes_ = without_ones(theirs);
    // Axes of one size keep their order.
    tensor_sizes unused = ours;
    for (const std::size_t size : sizes_) {
        const auto axis = std::ranges::find(unused, size);
        *axis = 0;
        strides_.push_back(
            std::accumulate(ours.begin(), ours.begin() + (axis - unused.begin()), std::size_t{1}, std::multiplies{}));
    }
}

void tensor_order::apply(std::span<float> values) {
    if (sizes_.empty())
        return;
    copy_.assign(values.begin(), values.end());
    gather(copy_.data(), sizes_, strides_, sizes_.size() - 1, values.data());
}

}  // namespace kfft::gst
