#include "gst/gl/device.hpp"

#include "kernels/glsl/shaders.hpp"

#include <kfft/error.hpp>

#include <gst/gl/gstglfuncs.h>

#include <algorithm>
#include <utility>

namespace kfft::gl {
namespace {

bool is_gles(GstGLContext* context) {
    return (gst_gl_context_get_gl_api(context) & GST_GL_API_GLES2) != 0;
}

std::string version_line(GstGLContext* context) {
    if (is_gles(context))
        return "#version 300 es\n";
    // A core profile need not take the older language.
    const auto desktop = GstGLAPI(GST_GL_API_OPENGL | GST_GL_API_OPENGL3);
    return gst_gl_context_check_gl_version(context, desktop, 3, 2) ? "#version 150\n" : "#version 130\n";
}

std::string text_of(const GLubyte* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "unknown";
}

/// Returns the first error that GL has noted, and forgets the rest.
GLenum take_errors(const GstGLFuncs& gl) {
    const GLenum first = gl.GetError();
    // Bounded, because a lost context may report errors for ever.
    for (int left = first == GL_NO_ERROR ? 0 : 8; left > 0 && gl.GetError() != GL_NO_ERROR; --left) {
    }
    return first;
}

/// Returns the compiler's log.
std::string attach(const GstGLFuncs& gl, GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = gl.CreateShader(stage);
    const char* text = source.c_str();
    gl.ShaderSource(shader, 1, &text, nullptr);
    gl.CompileShader(shader);
    std::array<char, 2048> log{};
    gl.GetShaderInfoLog(shader, log.size(), nullptr, log.data());
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader);
    return log.data();
}

struct uniform_setter {
    void operator()(int value) const { gl.Uniform1i(location, value); }
    void operator()(float value) const { gl.Uniform1f(location, value); }
    void operator()(extent value) const { gl.Uniform2i(location, value.width, value.height); }
    void operator()(const std::array<float, 4>& value) const { gl.Uniform4fv(location, 1, value.data()); }
    void operator()(texture_id value) const {
        gl.ActiveTexture(GL_TEXTURE0 + units);
        gl.BindTexture(value.is_array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, value.name);
        gl.Uniform1i(location, units++);
    }

    const GstGLFuncs& gl;
    GLint location;
    int& units;
};

/// Waits for the work, and returns what it throws.
std::exception_ptr on_gl_thread(GstGLContext* context, const std::function<void()>& work) {
    struct job {
        const std::function<void()>& work;
        std::exception_ptr failure;
    } pending{work, nullptr};
    const auto perform = [](GstGLContext*, gpointer data) {
        try {
            static_cast<job*>(data)->work();
        } catch (...) {
            static_cast<job*>(data)->failure = std::current_exception();
        }
    };
    gst_gl_context_thread_add(context, perform, &pending);
    return pending.failure;
}

}  // namespace

device::device(GstGLContext* context) : context_(GST_GL_CONTEXT(gst_object_ref(context))) {
    if (const std::exception_ptr failure = on_gl_thread(context, [this] { open(); })) {
        release([this] { close(); });
        std::rethrow_exception(failure);
    }
}

device::~device() {
    release([this] { close(); });
}

void device::open() {
    const GstGLFuncs& gl = calls();
    name_ = text_of(gl.GetString(GL_RENDERER)) + ", " + text_of(gl.GetString(GL_VERSION));
    if (!gst_gl_context_check_gl_version(context(), GST_GL_API_ANY, 3, 0) || gl.GenVertexArrays == nullptr ||
        gl.TexImage3D == nullptr || gl.DrawBuffers == nullptr ||
        (is_gles(context()) && !gst_gl_context_check_feature(context(), "GL_EXT_color_buffer_float")))
        throw backend_error("the shader FFT needs float targets (GL 3, or GLES 3 with EXT_color_buffer_float), and " +
                            name_ + " has none; use kfftspectrum instead");
    gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest_side_);
    GLint outputs = 0;
    GLint attachments = 0;
    gl.GetIntegerv(GL_MAX_DRAW_BUFFERS, &outputs);
    gl.GetIntegerv(GL_MAX_COLOR_ATTACHMENTS, &attachments);
    most_targets_ = std::clamp(std::min(outputs, attachments), 4, 8);
    gl.GenFramebuffers(1, &framebuffer_);
    gl.GenVertexArrays(1, &vertex_array_);
}

void device::close() {
    for (const auto& [source, linked] : programs_)
        calls().DeleteProgram(linked.name);
    if (framebuffer_ != 0)
        calls().DeleteFramebuffers(1, &framebuffer_);
    if (vertex_array_ != 0)
        calls().DeleteVertexArrays(1, &vertex_array_);
}

void device::run(const std::function<void()>& work) {
    const std::exception_ptr failure = on_gl_thread(context(), [&] {
        const GstGLFuncs& gl = calls();
        take_errors(gl);  // Those of the other elements on this context.
        std::array<GLint, 4> viewport{};
        gl.GetIntegerv(GL_VIEWPORT, viewport.data());
        const auto restore = [&] {
            gl.Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
            gl.UseProgram(0);
            gl.BindVertexArray(0);
            gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
        };
        try {
            work();
            check();
        } catch (...) {
            restore();
            throw;
        }
        restore();
    });
    if (failure)
        std::rethrow_exception(failure);
}

void device::release(const std::function<void()>& work) noexcept {
    on_gl_thread(context(), work);
}

void device::check() const {
    constexpr GLenum context_lost = 0x0507;
    switch (const GLenum code = take_errors(calls())) {
    case GL_NO_ERROR: return;
    case GL_OUT_OF_MEMORY: throw backend_error(name_ + " is out of memory; lower the frame size or the picture size");
    case context_lost: throw backend_error("the GL context on " + name_ + " was lost");
    default: throw backend_error(name_ + " failed with GL error " + std::to_string(code));
    }
}

void device::require_fit(extent size, const std::string& what) const {
    if (size.width > largest_side_ || size.height > largest_side_)
        throw backend_error("a " + what + " of " + std::to_string(size.width) + "x" + std::to_string(size.height) +
                            " is past the " + std::to_string(largest_side_) + " pixels a side that " + name_ +
                            " takes; choose a smaller size");
}

program device::compile(std::initializer_list<std::string_view> parts,
                        std::initializer_list<std::pair<const char*, int>> definitions) {
    const std::string version = version_line(context());
    std::string source = version;
    for (const auto& [name, value] : definitions)
        source.append("#define ").append(name).append(" ").append(std::to_string(value)).append("\n");
    source += shaders::prelude;
    for (const std::string_view part : parts)
        source += part;
    if (const auto known = programs_.find(source); known != programs_.end())
        return known->second;

    const GstGLFuncs& gl = calls();
    const program made{gl.CreateProgram()};
    std::string log = attach(gl, made.name, GL_VERTEX_SHADER, version + std::string(shaders::cover));
    log += attach(gl, made.name, GL_FRAGMENT_SHADER, source);
    if (!is_gles(context()) && gl.BindFragDataLocation != nullptr)
        gl.BindFragDataLocation(made.name, 0, "result");
    gl.LinkProgram(made.name);
    GLint linked = GL_FALSE;
    gl.GetProgramiv(made.name, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 2048> link_log{};
        gl.GetProgramInfoLog(made.name, link_log.size(), nullptr, link_log.data());
        gl.DeleteProgram(made.name);
        throw backend_error(name_ + " could not build a shader: " + log + link_log.data());
    }
    return programs_[source] = made;
}

void device::aim_at(texture_id target) const {
    const GstGLFuncs& gl = calls();
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.name, 0);
    if (target.name != 0)
        require_complete_target();
}

void device::require_complete_target() const {
    if (calls().CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw backend_error(name_ + " refuses to draw to a texture; the shader FFT needs float targets");
}

void device::draw(program shader, texture_id target, extent area, std::initializer_list<uniform> uniforms,
                  std::span<const uniform> more) {
    aim_at(target);
    shade(shader, area, uniforms, more);
    aim_at({});
}

void device::draw(program shader, const layer_target& target, extent area, std::initializer_list<uniform> uniforms,
                  std::span<const uniform> more) {
    calls().BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
    shade(shader, area, uniforms, more);
}

void device::shade(program shader, extent area, std::span<const uniform> uniforms, std::span<const uniform> more) {
    const GstGLFuncs& gl = calls();
    gl.Viewport(0, 0, area.width, area.height);
    gl.BindVertexArray(vertex_array_);
    gl.UseProgram(shader.name);
    int units = 0;
    for (const std::span<const uniform> list : {uniforms, more})
        for (const uniform& each : list)
            if (const GLint location = gl.GetUniformLocation(shader.name, each.name); location >= 0)
                std::visit(uniform_setter{gl, location, units}, each.value);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
    // A texture that stays bound or attached outlives its deletion.
    while (units-- > 0) {
        gl.ActiveTexture(GL_TEXTURE0 + units);
        gl.BindTexture(GL_TEXTURE_2D, 0);
        gl.BindTexture(GL_TEXTURE_2D_ARRAY, 0);
    }
}

std::vector<float> device::read(texture_id from, extent area) {
    std::vector<float> values(4 * area.area());
    aim_at(from);
    const pixel_store length(calls(), GL_PACK_ROW_LENGTH, 0);
    calls().ReadPixels(0, 0, area.width, area.height, GL_RGBA, GL_FLOAT, values.data());
    aim_at({});
    check();
    return values;
}

}  // namespace kfft::gl
