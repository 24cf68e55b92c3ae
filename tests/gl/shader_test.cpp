// The shaders' floats against the CPU's, and the element against a driver that fails.
#include "common/windows.hpp"
#include "examples/ocean/sea.hpp"
#include "gl/gl_fixture.hpp"
#include "gst/gl/frame_spectrum.hpp"
#include "gst/gl/plane_fft.hpp"
#include "support/exact_dft.hpp"

#include <kfft/kfft.hpp>

#include <bit>
#include <numbers>

namespace kfft::test {
namespace {

using complex = std::complex<float>;
using gl::extent;

std::vector<exact> read_plane(gl::device& gpu, gl::texture_id plane, extent size) {
    const std::vector<float> texels = gpu.read(plane, size);
    std::vector<exact> values(size.area());
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = {texels[4 * i], texels[4 * i + 1]};
    return values;
}

std::vector<exact> on_cpu(const std::vector<exact>& plane, extent size, direction way) {
    auto values = converted<std::complex<double>>(plane);
    engine<std::complex<double>>().transform_2d({values, std::size_t(size.height), std::size_t(size.width)}, way);
    return converted<exact>(values);
}

class ShaderFft : public on_gl {
protected:
    void expect_both_ways_right(extent size) {
        SCOPED_TRACE(testing::Message() << size.width << "x" << size.height);
        const std::vector<exact> plane = noise(size.area(), size.width);
        std::vector<exact> forward;
        std::vector<exact> inverse;
        gpu->run([&] {
            const gl::texture source(*gpu, gl::texel::two_floats, size, converted<complex>(plane).data());
            gl::plane_fft fft(*gpu, size);
            forward = read_plane(*gpu, fft.run(source.id(), direction::forward), size);
            inverse = read_plane(*gpu, fft.run(source.id(), direction::inverse), size);
        });
        EXPECT_LT(relative_error(forward, on_cpu(plane, size, direction::forward)), 5e-7);
        EXPECT_LT(relative_error(inverse, on_cpu(plane, size, direction::inverse)), 5e-7);
    }
};

TEST_F(ShaderFft, EverySmallSizeIsRightAlongBothAxes) {
    for (int points = 1; points <= 100; ++points)
        expect_both_ways_right({points, 101 - points});
}

TEST_F(ShaderFft, LongLinesAndLargePrimesAreRight) {
    for (const int points : {1080, 1366, 1920, 2048, 2053, 4093, 8191, 16381, 16383, 16384}) {
        try {
            gpu->require_fit({points, 1}, "line");
        } catch (const backend_error&) {
            continue;
        }
        expect_both_ways_right({points, 3});
        expect_both_ways_right({2, points});
    }
}

TEST_F(ShaderFft, FourTargetsAreEnough) {
    driver().GetIntegerv = [](GLenum name, GLint* value) {
        real.GetIntegerv(name, value);
        *value = name == GL_MAX_DRAW_BUFFERS ? 4 : *value;
    };
    gpu.emplace(context.get());
    ASSERT_EQ(gpu->most_targets(), 4);
    for (const extent size : {extent{1920, 5}, {7, 1080}, {125, 49}, {2053, 2}})
        expect_both_ways_right(size);
}

TEST(PassPlan, EveryLengthIsCoveredByPassesThatFitATexture) {
    for (const int most_outputs : {4, 8})
        for (int points = 1; points <= 16384; points += 1 + points / 200) {
            const gl::pass_plan plan(points, most_outputs);
            int product = 1;
            for (const gl::pass_shape pass : plan.passes) {
                product *= pass.gathers * pass.outputs;
                ASSERT_LE(pass.outputs, most_outputs);
                ASSERT_LE(plan.length / pass.outputs, int(std::bit_ceil(unsigned(points)))) << points;
            }
            ASSERT_EQ(product, plan.length);
            ASSERT_TRUE(plan.convolves ? product >= 2 * points - 1 && plan.passes.size() > 1 : product == points);
        }
}

TEST_F(ShaderFft, AFramesFloatSpectrumEqualsTheCpus) {
    const std::pair<extent, option_set> cases[] = {
        {{1, 1}, {{opt::detrend, detrend::none}}},
        {{3, 3}, {{opt::window, window_shape::rectangular}}},
        {{1, 97}, {{opt::window, window_shape::kaiser}, {opt::kaiser_beta, 3}}},
        {{97, 1}, {{opt::normalization, normalization::none}}},
        {{211, 127}, {{opt::window, window_shape::flattop}, {opt::normalization, normalization::density}}},
        {{64, 48}, {{opt::window, window_shape::rectangular}, {opt::detrend, detrend::none}}},
        {{683, 384}, {}},
    };
    for (const auto& each : cases) {
        const extent size = each.first;
        const extent half{size.width / 2 + 1, size.height};
        std::vector<std::array<std::uint8_t, 4>> pixels;
        for (const exact value : noise(size.area(), 1))
            pixels.push_back({std::uint8_t(128 + 127 * value.real())});

        video_format format{std::size_t(size.width), std::size_t(size.height)};
        format.components[0].step = 4;
        option_set settings = each.second;
        settings.set(opt::backend, backend_kind::software).set(opt::unit, unit::complex);
        video_numbers cpu(settings, format);
        std::vector<complex> expected(half.area());
        cpu.process({{{{pixels.data(), 4 * format.width}}}}, {expected.data()});

        const auto weights = [&](int side) {
            const detail::window_function window(settings[opt::window], side, settings[opt::kaiser_beta]);
            return window.scaled(window.gain(settings[opt::normalization]));
        };
        std::vector<exact> found;
        gpu->run([&] {
            const gl::texture frame(*gpu, gl::texel::four_bytes, size, pixels.data());
            const gl::texture bins(*gpu, gl::texel::two_floats, half);
            gl::frame_spectrum spectrum(
                *gpu, {format, weights(size.width), weights(size.height), settings[opt::detrend] != detrend::none});
            spectrum.forward({gl::texture_rows(frame.id())}, 0, {});
            gpu->draw(gpu->compile({spectrum.reader(), "void main() { result = bin_at(here()).xyxy; }"}), bins.id(),
                      half, {}, spectrum.result());
            found = read_plane(*gpu, bins.id(), half);
        });
        EXPECT_LT(relative_error(found, converted<exact>(expected)), 1e-6) << size.width << "x" << size.height;
    }
}

#if KFFT_WITH_OCEAN
using Ocean = on_gl;

TEST_F(Ocean, HeightsEqualTheCpusInverse) {
    constexpr extent grid{ocean::points, ocean::points};
    constexpr double seconds = 86400 + 3.7;
    std::array<std::vector<exact>, ocean::tiles.size()> found;
    gpu->run([&] {
        ocean::sea sea(*gpu, 9);
        for (std::size_t tile = 0; tile < found.size(); ++tile)
            found[tile] = read_plane(*gpu, sea.heights(tile, seconds), grid);
    });

    long double variance = 0;
    for (std::size_t tile = 0; tile < found.size(); ++tile) {
        std::vector<exact> spectrum;
        for (const ocean::wave& wave : ocean::waves_of(ocean::tiles[tile], 9))
            spectrum.push_back(exact(wave.amplitude) *
                               std::polar(2.0L * grid.area(), -2 * std::numbers::pi_v<long double> * wave.cycles *
                                                                  seconds / ocean::repeat_time));
        std::vector<exact> expected = on_cpu(spectrum, grid, direction::inverse);
        for (std::size_t i = 0; i < expected.size(); ++i) {
            expected[i].imag(0);
            found[tile][i].imag(0);
            variance += std::norm(found[tile][i]) / grid.area();
        }
        // GLSL promises its sine and cosine to 5e-4.
        EXPECT_LT(relative_error(found[tile], expected), 1e-3) << "tile " << tile;
    }
    // A wind of 9 m/s raises waves of about 2 m.
    EXPECT_NEAR(static_cast<double>(4 * std::sqrt(variance)), 1.9, 0.4);
}
#endif

class Driver : public on_gl {
protected:
    /// Makes GetError report `pending` once.
    void report_pending_errors() {
        pending = GL_NO_ERROR;
        driver().GetError = [] { return pending != GL_NO_ERROR ? std::exchange(pending, 0) : real.GetError(); };
    }

    void expect_error(const std::string& part) {
        EXPECT_PRED_FORMAT2(testing::IsSubstring, part, play());
        driver() = real;
        EXPECT_EQ(play(), "");
    }

    /// Counts up as objects are made and down as they are deleted.
    template <auto Make, auto Delete>
    void count_objects() {
        driver().*Make = [](GLsizei number, GLuint* names) {
            count += number;
            (real.*Make)(number, names);
        };
        driver().*Delete = [](GLsizei number, auto* names) {
            count -= static_cast<int>(number - std::count(names, names + number, 0U));
            (real.*Delete)(number, names);
        };
    }

    inline static GLenum pending = GL_NO_ERROR;
    inline static int count = 0;
    inline static int countdown = 0;
};

TEST_F(Driver, AFailedBuildShowsItsLog) {
    driver().ShaderSource = [](GLuint shader, GLsizei, auto, auto) {
        const char* text = "#error no such luck\n";
        real.ShaderSource(shader, 1, &text, nullptr);
    };
    expect_error("no such luck");
}

TEST_F(Driver, ARefusedTargetIsNamed) {
    driver().CheckFramebufferStatus = [](GLenum) { return GLenum(GL_FRAMEBUFFER_UNSUPPORTED); };
    expect_error("needs float targets");
}

TEST_F(Driver, HalvesInPlaceOfFloatsAreCaught) {
    driver().TexImage2D = [](GLenum target, GLint level, GLint stored, auto... rest) {
        real.TexImage2D(target, level, stored == GL_RG32F ? GL_RG16F : stored, rest...);
    };
    expect_error("wrong answer for a transform of 47 points");
}

TEST_F(Driver, AContextLostInMidStreamStopsThePipeline) {
    report_pending_errors();
    countdown = 22;
    driver().DrawArrays = [](auto... arguments) {
        pending = --countdown > 0 ? GL_NO_ERROR : GL_CONTEXT_LOST;
        real.DrawArrays(arguments...);
    };
    expect_error("was lost");
}

TEST_F(Driver, TheLargestTextureIsNamed) {
    driver().GetIntegerv = [](GLenum name, GLint* value) {
        real.GetIntegerv(name, value);
        *value = name == GL_MAX_TEXTURE_SIZE ? 32 : *value;
    };
    expect_error("a frame size of 47x6 is past the 32 pixels a side");
}

TEST_F(Driver, NothingIsReadBackForAFrame) {
    count = 0;
    driver().ReadPixels = [](GLint x, GLint y, GLsizei width, GLsizei height, auto... rest) {
        count += width * height;
        real.ReadPixels(x, y, width, height, rest...);
    };
    EXPECT_EQ(play(), "");
    EXPECT_EQ(count, 47 + 6) << "one line along each axis, for the known answers";
}

// Another context may write the input as soon as it is released, and may read the output as soon as its meta allows.
TEST_F(Driver, TheInputIsHeldUntilItIsReadAndTheOutputIsFencedAfterItIsDrawn) {
    struct history {
        GLuint input = 0;
        int draws = 0;
        int last_draw_of_input = 0;
        std::map<GLsync, int> draws_before;
        int draws_finished = 0;
        int draws_awaited = 0;
    };
    static history seen;
    seen = {};
    driver().BindTexture = [](GLenum kind, GLuint name) {
        seen.last_draw_of_input = name == seen.input ? seen.draws + 1 : seen.last_draw_of_input;
        real.BindTexture(kind, name);
    };
    driver().DrawArrays = [](auto... arguments) { ++seen.draws, real.DrawArrays(arguments...); };
    driver().FenceSync = [](GLenum condition, GLbitfield flags) {
        GLsync made = real.FenceSync(condition, flags);
        seen.draws_before[made] = seen.draws;
        return made;
    };
    driver().ClientWaitSync = [](GLsync sync, auto... rest) {
        seen.draws_finished = std::max(seen.draws_finished, seen.draws_before[sync]);
        return real.ClientWaitSync(sync, rest...);
    };

    const auto note_input = +[](GstElement*, GstBuffer* input, gpointer) {
        seen.input = gst_gl_memory_get_texture_id(GST_GL_MEMORY_CAST(gst_buffer_peek_memory(input, 0)));
    };
    const auto check_output = +[](GstElement*, GstBuffer* output, gpointer) {
        EXPECT_GT(seen.last_draw_of_input, seen.draws_awaited);
        EXPECT_GE(seen.draws_finished, seen.last_draw_of_input);
        GstGLSyncMeta* sync = gst_buffer_get_gl_sync_meta(output);
        ASSERT_NE(sync, nullptr);
        gst_gl_sync_meta_wait_cpu(sync, sync->context);
        EXPECT_EQ(seen.draws_finished, seen.draws);
        seen.draws_awaited = seen.draws;
    };
    EXPECT_EQ(play("videotestsrc num-buffers=3 ! video/x-raw,format=GRAY8,width=47,height=6 ! glupload"
                   " ! identity name=in ! kfftglspectrum ! identity name=out ! fakesink",
                   [&](GstBin* bin) {
                       for (const auto& [name, handler] : {std::pair{"in", note_input}, {"out", check_output}})
                           g_signal_connect(gst::object_ptr<GstElement>(gst_bin_get_by_name(bin, name)).get(),
                                            "handoff", G_CALLBACK(handler), nullptr);
                   }),
              "");
    EXPECT_GT(seen.draws_awaited, 0);
}

TEST_F(Driver, EveryFailedAllocationIsReportedAndLeavesNothingBehind) {
    count = 0;
    count_objects<&GstGLFuncs::GenTextures, &GstGLFuncs::DeleteTextures>();
    count_objects<&GstGLFuncs::GenFramebuffers, &GstGLFuncs::DeleteFramebuffers>();
    count_objects<&GstGLFuncs::GenVertexArrays, &GstGLFuncs::DeleteVertexArrays>();
    driver().CreateProgram = [] { return ++count, real.CreateProgram(); };
    driver().DeleteProgram = [](GLuint name) { --count, real.DeleteProgram(name); };
    report_pending_errors();
    driver().TexImage2D = [](GLenum target, GLint level, GLint stored, GLsizei width, GLsizei height, GLint border,
                             GLenum channels, GLenum type, const GLvoid* texels) {
        if (type == GL_FLOAT && --countdown == 0)
            pending = GL_OUT_OF_MEMORY;
        else
            real.TexImage2D(target, level, stored, width, height, border, channels, type, texels);
    };
    driver().TexImage3D = [](auto... arguments) {
        if (--countdown == 0)
            pending = GL_OUT_OF_MEMORY;
        else
            real.TexImage3D(arguments...);
    };

    int failures = 0;
    for (;; ++failures) {
        countdown = failures + 1;
        const std::string outcome = play();
        ASSERT_EQ(count, 0) << "after failing allocation " << failures;
        if (outcome.empty())
            break;
        ASSERT_PRED_FORMAT2(testing::IsSubstring, "out of memory", outcome);
    }
    EXPECT_GT(countdown, 0) << "a failure went unnoticed";
    EXPECT_GT(failures, 15);
}

}  // namespace
}  // namespace kfft::test
