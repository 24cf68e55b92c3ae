#include "gst/gl/frame_textures.hpp"

#include "kernels/glsl/shaders.hpp"

namespace kfft::gl {
namespace {

using detail::video::rows;
using detail::video::source_frame;

texture_id texture_of(const rows& component) {
    return {static_cast<unsigned>(component.object)};
}

/// What each channel counts for in a component's value. The channels are the texel's bytes, its 16-bit words or its
/// 10-bit fields, in the order of memory.
std::array<float, 4> place_values(const video_format& format, unsigned index, const rows& component) {
    const unsigned shift = format.components[index].shift;
    const float unit = 1 / static_cast<float>(1U << shift);
    std::array<float, 4> values{};
    if (component.stride == 10)
        values.at(shift / 10) = 1;
    else if (component.stride == 16)
        values.at(component.first / 2) = unit;
    else
        for (unsigned byte = 0; byte < format.word_bytes; ++byte)
            values.at(component.first + (format.big_endian ? format.word_bytes - 1 - byte : byte)) =
                unit * static_cast<float>(1U << 8 * byte);
    return values;
}

/// Such frames always come in one texture. Their shaders leave out the other planes, and so build twice as fast.
bool is_packed_rgb_bytes(const video_format& format) {
    return format.component_count > 1 && format.word_bytes == 1 && format.components[0].step > 1;
}

/// Writes a component's values as little-endian words of `bytes`, `step` bytes apart.
void gather(const video_format& format, unsigned index, const rows& from, std::uint8_t* to, unsigned bytes,
            unsigned step) {
    const luma_component& part = format.components[index];
    for (std::size_t y = 0; y < format.height; ++y) {
        const std::uint8_t* stored = from.row<const std::uint8_t>(y);
        for (std::size_t x = 0; x < format.width; ++x, stored += part.step, to += step) {
            std::uint32_t word = 0;
            for (unsigned byte = 0; byte < format.word_bytes; ++byte)
                word = word << 8 | stored[format.big_endian ? byte : format.word_bytes - 1 - byte];
            for (unsigned byte = 0; byte < bytes; ++byte)
                to[byte] = static_cast<std::uint8_t>((word >> part.shift & part.mask) >> 8 * byte);
        }
    }
}

}  // namespace

std::string frame_textures::reader() const {
    const bool may_be_planar = format_.component_count > 1 && !is_packed_rgb_bytes(format_);
    return std::string("#define MAY_BE_PLANAR ").append(may_be_planar ? "1\n" : "0\n").append(shaders::luma);
}

std::vector<uniform> frame_textures::bind(const source_frame& frame) {
    if (frame[0].memory == detail::video::memory_kind::device)
        return uniforms_of(format_, frame);
    return is_packed_rgb_bytes(format_) ? upload_packed(frame) : upload_planes(frame);
}

std::vector<uniform> frame_textures::uniforms_of(const video_format& format, const source_frame& frame) const {
    const bool is_planar = format.component_count > 1 && frame[0].object != frame[1].object;
    std::array<float, 4> weights{};
    for (unsigned i = 0; i < format.component_count; ++i) {
        const std::array<float, 4> places = place_values(format, i, frame[i]);
        for (unsigned channel = 0; channel < 4; ++channel)
            weights[channel] += format.components[i].weight * (is_planar ? float(channel == i) : places[channel]);
    }
    return {{"frame", texture_of(frame[0])},
            {"green", texture_of(frame[1])},
            {"blue", texture_of(frame[2])},
            {"planar", int{is_planar}},
            {"place_values", place_values(format, 0, frame[0])},
            {"full_scale", static_cast<float>((1 << frame[0].stride) - 1)},
            {"channel_weights", weights},
            {"frame_size", extent{int(format.width), int(format.height)}}};
}

std::vector<uniform> frame_textures::upload_packed(const source_frame& frame) {
    const extent size{int(format_.width), int(format_.height)};
    if (planes_.empty())
        planes_.emplace_back(gpu_, texel::four_bytes, size);
    staging_.resize(4 * size.area());
    video_format uploaded = format_;
    source_frame channels{};
    for (unsigned i = 0; i < format_.component_count; ++i) {
        gather(format_, i, frame[i], &staging_[i], 1, 4);
        uploaded.components[i].shift = 0;
        channels[i] = texture_rows(planes_[0].id(), i);
    }
    planes_[0].write(texel::four_bytes, size, staging_.data(), size.width);
    return uniforms_of(uploaded, channels);
}

std::vector<uniform> frame_textures::upload_planes(const source_frame& frame) {
    const extent size{int(format_.width), int(format_.height)};
    const unsigned bytes = std::min(format_.word_bytes, 2U);
    const texel kind = bytes == 1 ? texel::one_byte : texel::two_bytes;
    bool are_planes = true;
    for (unsigned i = 0; i < format_.component_count; ++i)
        are_planes &= format_.components[i].step == bytes && frame[i].stride > 0 && frame[i].stride % bytes == 0;

    video_format uploaded = format_;
    source_frame textures{};
    for (unsigned i = 0; i < format_.component_count; ++i) {
        if (planes_.size() == i)
            planes_.emplace_back(gpu_, kind, size);
        if (are_planes) {
            planes_[i].write(kind, size, frame[i].row<const void>(0), int(frame[i].stride / bytes));
        } else {
            staging_.resize(size.area() * bytes);
            gather(format_, i, frame[i], staging_.data(), bytes, bytes);
            planes_[i].write(kind, size, staging_.data(), size.width);
            uploaded.word_bytes = bytes;
            uploaded.big_endian = false;
            uploaded.components[i].shift = 0;
        }
        textures[i] = texture_rows(planes_[i].id());
    }
    return uniforms_of(uploaded, textures);
}

}  // namespace kfft::gl
