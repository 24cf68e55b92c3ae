#pragma once

#include "gst/common/handles.hpp"

#include <kfft/error.hpp>

#include <span>

namespace kfft::gst {

/// A buffer that is mapped for writing floats until it is released.
class float_buffer {
public:
    explicit float_buffer(buffer_ptr buffer) : buffer_(std::move(buffer)) {
        if (!gst_buffer_map(buffer_.get(), &map_, GST_MAP_WRITE))
            throw backend_error("an output buffer cannot be mapped for writing");
    }
    ~float_buffer() {
        if (buffer_)
            gst_buffer_unmap(buffer_.get(), &map_);
    }
    float_buffer(const float_buffer&) = delete;
    float_buffer& operator=(const float_buffer&) = delete;

    [[nodiscard]] std::span<float> values() const {
        return {reinterpret_cast<float*>(map_.data), map_.size / sizeof(float)};
    }

    /// Hands the buffer over, cut to `count` values.
    [[nodiscard]] buffer_ptr release(std::size_t count) {
        gst_buffer_unmap(buffer_.get(), &map_);
        if (count * sizeof(float) != map_.size)
            gst_buffer_set_size(buffer_.get(), gssize(count * sizeof(float)));
        return std::move(buffer_);
    }

private:
    buffer_ptr buffer_;
    GstMapInfo map_{};
};

}  // namespace kfft::gst
