// Counts the passes of one video frame, and the bytes that they fetch and write. Every shader is made to count its own
// fetches, so this measures whichever plugin GST_PLUGIN_PATH leads to.
#include "gl/gl_fixture.hpp"

#include <array>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace kfft::test {
namespace {

constexpr int texture_units = 8;

/// A shader knows a texture only by its size, so the host lists the bytes of a texel for each size that is bound.
constexpr const char* counting = R"(#version 430
layout(std430, binding = 0) buffer totals { uint total_fetches; uint total_bytes; };
uniform ivec4 bound[8];
uint own_fetches = 0u;
uint own_bytes = 0u;
void count_fetch(ivec2 size, int is_array) {
    int bytes = 0;
    for (int i = 7; i >= 0; --i)
        bytes = bound[i].xyz == ivec3(size, is_array) ? bound[i].w : bytes;
    ++own_fetches;
    own_bytes += uint(bytes);
}
vec4 counted(sampler2D from, ivec2 at, int level) {
    count_fetch(textureSize(from, 0), 0);
    return texelFetch(from, at, level);
}
vec4 counted(sampler2DArray from, ivec3 at, int level) {
    count_fetch(textureSize(from, 0).xy, 1);
    return texelFetch(from, at, level);
}
#define texelFetch counted
#define main counted_main
)";
constexpr const char* totalling = R"(
#undef main
void main() {
    counted_main();
    atomicAdd(total_fetches, own_fetches);
    atomicAdd(total_bytes, own_bytes);
})";

struct traffic {
    int passes = 0;
    double fetches = 0;
    double bytes_read = 0;
    double bytes_written = 0;
};

class Traffic : public on_gl {
protected:
    template <class... Arguments>
    static void call(const char* name, Arguments... arguments) {
        reinterpret_cast<void (*)(Arguments...)>(gst_gl_context_get_proc_address(gst_gl_context_get_current(), name))(
            arguments...);
    }

    static GLint integer(GLenum name) {
        GLint value = 0;
        real.GetIntegerv(name, &value);
        return value;
    }

    static std::vector<std::array<GLint, 4>> bound_textures() {
        std::vector<std::array<GLint, 4>> found;
        for (int unit = 0; unit < texture_units; ++unit)
            for (const GLenum kind : {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY}) {
                real.ActiveTexture(GL_TEXTURE0 + unit);
                const auto ask = [kind](GLenum name) {
                    GLint value = 0;
                    call("glGetTexLevelParameteriv", kind, 0, name, &value);
                    return value;
                };
                if (ask(GL_TEXTURE_WIDTH) > 0)
                    found.push_back({ask(GL_TEXTURE_WIDTH), ask(GL_TEXTURE_HEIGHT), kind == GL_TEXTURE_2D_ARRAY,
                                     (ask(GL_TEXTURE_RED_SIZE) + ask(GL_TEXTURE_GREEN_SIZE) +
                                      ask(GL_TEXTURE_BLUE_SIZE) + ask(GL_TEXTURE_ALPHA_SIZE)) /
                                         8});
            }
        real.ActiveTexture(GL_TEXTURE0);
        return found;
    }

    static int bytes_of_a_fragment() {
        int bits = 0;
        for (int output = 0; output < 8 && integer(GL_DRAW_BUFFER0 + output) != GL_NONE; ++output)
            for (GLenum size = GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE; size <= GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE;
                 ++size) {
                GLint value = 0;
                real.GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + output, size, &value);
                bits += value;
            }
        return bits / 8;
    }

    static void counted_draw(GLenum mode, GLint first, GLsizei count) {
        const auto bound = bound_textures();
        real.Uniform4iv(real.GetUniformLocation(integer(GL_CURRENT_PROGRAM), "bound"), GLsizei(bound.size()),
                        reinterpret_cast<const GLint*>(bound.data()));
        std::array<GLuint, 2> totals{};
        GLuint buffer = 0;
        real.GenBuffers(1, &buffer);
        call("glBindBufferBase", GL_SHADER_STORAGE_BUFFER, 0U, buffer);
        real.BufferData(GL_SHADER_STORAGE_BUFFER, sizeof totals, totals.data(), GL_DYNAMIC_READ);
        real.DrawArrays(mode, first, count);
        call("glMemoryBarrier", GL_ALL_BARRIER_BITS);
        call("glGetBufferSubData", GL_SHADER_STORAGE_BUFFER, GLintptr{0}, GLsizeiptr{sizeof totals}, totals.data());
        real.DeleteBuffers(1, &buffer);

        std::array<GLint, 4> viewport{};
        real.GetIntegerv(GL_VIEWPORT, viewport.data());
        ++sum.passes;
        sum.fetches += totals[0];
        sum.bytes_read += totals[1];
        sum.bytes_written += double(viewport[2]) * viewport[3] * bytes_of_a_fragment();
    }

    inline static traffic sum;
};

TEST_F(Traffic, AFullHdFrameTakesTenPassesAndUnder200BytesAPixel) {
    if (!gst_gl_context_check_gl_version(context.get(), GST_GL_API_OPENGL3, 4, 3))
        GTEST_SKIP() << "counting needs GL 4.3";
    driver().ShaderSource = [](GLuint shader, GLsizei, auto texts, auto) {
        std::string text = texts[0];
        if (text.find("texelFetch") != std::string::npos)
            text = counting + text.substr(text.find('\n')) + totalling;
        const char* changed = text.c_str();
        real.ShaderSource(shader, 1, &changed, nullptr);
    };
    driver().DrawArrays = counted_draw;
    // The checks of each new plan end with a readback, and are no part of a frame.
    driver().ReadPixels = [](auto... arguments) { sum = {}, real.ReadPixels(arguments...); };
    ASSERT_EQ(play("videotestsrc num-buffers=1 ! video/x-raw,format=NV12,width=1920,height=1080 ! glupload"
                   " ! kfftglspectrum ! fakesink"),
              "");

    constexpr double pixels = 1920 * 1080;
    std::cout << sum.passes << " passes; for each pixel " << sum.fetches / pixels << " fetches, "
              << sum.bytes_read / pixels << " bytes read and " << sum.bytes_written / pixels << " written\n";
    EXPECT_LE(sum.passes, 10);
    EXPECT_GT(sum.fetches, pixels);
    EXPECT_LT(sum.bytes_read + sum.bytes_written, 200 * pixels);
}

}  // namespace
}  // namespace kfft::test
