// The dimensions of NNStreamer's tensors, which are listed innermost first.
#pragma once

#include "gst/common/handles.hpp"

#include <span>
#include <string>
#include <vector>

namespace kfft::gst {

using tensor_sizes = std::vector<std::size_t>;

/// Such as "80:1:3000:1". Four dimensions suit all versions of NNStreamer.
[[nodiscard]] std::string dimensions_text(tensor_sizes sizes);

/// Our caps for tensors, with the offer's dimensions if they are ours in any order once 1s are dropped.
[[nodiscard]] caps_ptr with_dimensions_of(const GstCaps* offer, caps_ptr ours);

/// Puts values into the order that the dimensions of some caps ask for. One thread at a time.
class tensor_order {
public:
    /// Caps that are not those of tensors leave the values as they are.
    tensor_order(const tensor_sizes& ours, const GstCaps* output);

    /// Takes one whole tensor.
    void apply(std::span<float> values);

private:
    /// For each axis of the output, its size and the step along it in our own order. Empty if nothing moves.
    tensor_sizes sizes_;
    tensor_sizes strides_;
    std::vector<float> copy_;
};

}  // namespace kfft::gst
