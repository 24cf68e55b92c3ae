#include "gst/gl/texture.hpp"

#include "gst/gl/device.hpp"

#include <kfft/error.hpp>

#include <gst/gl/gstglfuncs.h>

#include <utility>

namespace kfft::gl {
namespace {

struct texel_layout {
    GLint stored;
    GLenum channels;
    GLenum type;
};

texel_layout layout_of(texel kind) {
    switch (kind) {
    case texel::one_float: return {GL_R32F, GL_RED, GL_FLOAT};
    case texel::two_floats: return {GL_RG32F, GL_RG, GL_FLOAT};
    case texel::four_floats: return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
    case texel::four_halves: return {GL_RGBA16F, GL_RGBA, GL_FLOAT};
    case texel::one_byte: return {GL_R8, GL_RED, GL_UNSIGNED_BYTE};
    case texel::two_bytes: return {GL_RG8, GL_RG, GL_UNSIGNED_BYTE};
    case texel::four_bytes: break;
    }
    return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
}

}  // namespace

texture::texture(const device& gpu, extent size, bool is_array) : gl_(gpu.calls()), id_{0, is_array} {
    gpu.require_fit(size, "texture");
    const GLenum kind = is_array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    gl_.GenTextures(1, &id_.name);
    gl_.BindTexture(kind, id_.name);
    // With any other filter, GLES reads a float texture as black.
    gl_.TexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl_.TexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

texture::texture(const device& gpu, texel kind, extent size, const void* texels) : texture(gpu, size, false) {
    const texel_layout layout = layout_of(kind);
    const pixel_store length(gl_, GL_UNPACK_ROW_LENGTH, 0);
    const pixel_store alignment(gl_, GL_UNPACK_ALIGNMENT, 1);
    gl_.TexImage2D(GL_TEXTURE_2D, 0, layout.stored, size.width, size.height, 0, layout.channels, layout.type, texels);
    gl_.BindTexture(GL_TEXTURE_2D, 0);
    gpu.check();
}

texture texture::array(const device& gpu, extent size, int layers) {
    texture made(gpu, size, true);
    made.gl_.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA32F, size.width, size.height, layers, 0, GL_RGBA, GL_FLOAT,
                        nullptr);
    made.gl_.BindTexture(GL_TEXTURE_2D_ARRAY, 0);
    gpu.check();
    return made;
}

texture::texture(texture&& other) noexcept : gl_(other.gl_), id_(std::exchange(other.id_, {})) {}

texture::~texture() {
    gl_.DeleteTextures(1, &id_.name);
}

void texture::write(texel kind, extent size, const void* texels, int row_length) const {
    const texel_layout layout = layout_of(kind);
    const pixel_store length(gl_, GL_UNPACK_ROW_LENGTH, row_length);
    const pixel_store alignment(gl_, GL_UNPACK_ALIGNMENT, 1);
    gl_.BindTexture(GL_TEXTURE_2D, id_.name);
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, layout.channels, layout.type, texels);
    gl_.BindTexture(GL_TEXTURE_2D, 0);
}

layer_target::layer_target(const device& gpu, texture_id layers, int count) : layer_target(gpu.calls(), layers) {
    // GStreamer's table of functions lacks this one.
    const auto attach = reinterpret_cast<void(GSTGLAPI*)(GLenum, GLenum, GLuint, GLint, GLint)>(
        gst_gl_context_get_proc_address(gpu.context(), "glFramebufferTextureLayer"));
    if (attach == nullptr)
        throw backend_error(gpu.name() + " cannot draw to array textures; use kfftspectrum instead");
    gl_.GenFramebuffers(1, &framebuffer_);
    gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    std::vector<GLenum> outputs;
    for (int layer = 0; layer < count; ++layer)
        attach(GL_FRAMEBUFFER, outputs.emplace_back(GL_COLOR_ATTACHMENT0 + layer), layers.name, 0, layer);
    gl_.DrawBuffers(count, outputs.data());
    gpu.require_complete_target();
}

layer_target::layer_target(layer_target&& other) noexcept
    : gl_(other.gl_), layers_(other.layers_), framebuffer_(std::exchange(other.framebuffer_, 0)) {}

layer_target::~layer_target() {
    gl_.DeleteFramebuffers(1, &framebuffer_);
}

fence::fence(const device& gpu) : gl_(gpu.calls()) {
    if (gl_.FenceSync != nullptr)
        sync_ = gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

fence::~fence() {
    if (sync_ != nullptr)
        gl_.DeleteSync(static_cast<GLsync>(sync_));
}

void fence::wait() const {
    if (sync_ == nullptr)
        return gl_.Finish();
    while (gl_.ClientWaitSync(static_cast<GLsync>(sync_), GL_SYNC_FLUSH_COMMANDS_BIT, GST_SECOND) ==
           GL_TIMEOUT_EXPIRED) {
    }
}

pixel_store::pixel_store(const GstGLFuncs& gl, unsigned option, int value) : gl_(gl), option_(option) {
    gl_.GetIntegerv(option_, &earlier_);
    gl_.PixelStorei(option_, value);
}

pixel_store::~pixel_store() {
    gl_.PixelStorei(option_, earlier_);
}

}  // namespace kfft::gl
