// GL objects. Each is made, used and destroyed inside device::run() or device::release().
#pragma once

#include <gst/gl/gl.h>

#include <vector>

namespace kfft::gl {

class device;

struct extent {
    int width = 1;
    int height = 1;

    [[nodiscard]] std::size_t area() const { return std::size_t(width) * std::size_t(height); }
    friend bool operator==(const extent&, const extent&) = default;
};

/// Names a texture without owning it.
struct texture_id {
    unsigned name = 0;
    bool is_array = false;
};

enum class texel { one_float, two_floats, four_floats, four_halves, one_byte, two_bytes, four_bytes };

class texture {
public:
    /// `texels` may be null. Halves are given as floats.
    texture(const device&, texel, extent, const void* texels = nullptr);
    /// A table: one row.
    template <class Texel>
    texture(const device& gpu, texel kind, const std::vector<Texel>& row)
        : texture(gpu, kind, {int(row.size()), 1}, row.data()) {}
    /// Layers with four floats in a texel.
    [[nodiscard]] static texture array(const device&, extent, int layers);
    texture(texture&& other) noexcept;
    texture& operator=(texture&&) = delete;
    ~texture();

    /// `row_length` counts texels.
    void write(texel, extent, const void* texels, int row_length) const;
    [[nodiscard]] texture_id id() const { return id_; }

private:
    /// Leaves it bound, with no storage.
    texture(const device&, extent, bool is_array);

    const GstGLFuncs& gl_;
    texture_id id_;
};

/// The first layers of an array texture, as the outputs of a fragment shader.
class layer_target {
public:
    layer_target(const device&, texture_id layers, int count);
    layer_target(layer_target&& other) noexcept;
    layer_target& operator=(layer_target&&) = delete;
    ~layer_target();

    [[nodiscard]] texture_id layers() const { return layers_; }
    [[nodiscard]] unsigned framebuffer() const { return framebuffer_; }

private:
    layer_target(const GstGLFuncs& gl, texture_id layers) : gl_(gl), layers_(layers) {}

    const GstGLFuncs& gl_;
    texture_id layers_;
    unsigned framebuffer_ = 0;
};

/// The place after the commands that have been given so far.
class fence {
public:
    explicit fence(const device&);
    ~fence();
    fence(const fence&) = delete;
    fence& operator=(const fence&) = delete;

    /// Returns once the GPU has passed it, or the context has failed.
    void wait() const;

private:
    const GstGLFuncs& gl_;
    /// Null where GL has no fences.
    void* sync_ = nullptr;
};

/// Sets an option of transfers for as long as it lives. Other users of the context have their own.
class pixel_store {
public:
    pixel_store(const GstGLFuncs&, unsigned option, int value);
    ~pixel_store();
    pixel_store(const pixel_store&) = delete;
    pixel_store& operator=(const pixel_store&) = delete;

private:
    const GstGLFuncs& gl_;
    unsigned option_;
    int earlier_ = 0;
};

}  // namespace kfft::gl
