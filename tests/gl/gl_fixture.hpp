#pragma once

#include "gst/gl/device.hpp"
#include "support/sole_owner.hpp"

#include <gst/gl/gstglfuncs.h>
#include <gtest/gtest.h>

#include <optional>

namespace kfft::test {

/// A context of the API that GST_GL_API names. Skips where there is none.
class on_gl : public testing::Test {
protected:
    void SetUp() override {
        gst_init(nullptr, nullptr);
        if (!make_context() || !gst::object_ptr<GstElementFactory>(gst_element_factory_find("glupload")))
            GTEST_SKIP() << "there is no GL context, or GStreamer's GL elements are absent";
        GST_OBJECT_LOCK(display.get());
        gst_gl_display_add_context(display.get(), context.get());
        GST_OBJECT_UNLOCK(display.get());
        real = driver();
        gpu.emplace(context.get());
    }

    bool make_context() {
        // GStreamer logs a critical when it finds no EGL device.
        const GLogLevelFlags fatal = g_log_set_always_fatal(G_LOG_LEVEL_ERROR);
        display.reset(gst_gl_display_new());
        context.reset(gst_gl_context_new(display.get()));
        GError* failure = nullptr;
        const bool made = context && gst_gl_context_create(context.get(), nullptr, &failure);
        g_clear_error(&failure);
        g_log_set_always_fatal(fatal);
        return made;
    }

    /// A test may put its own functions here, which stand in for the driver's and can call on `real`.
    GstGLFuncs& driver() { return *context->gl_vtable; }

    /// Plays a few frames through kfftglspectrum on this context, and returns the first error's text, if any.
    std::string play(const std::string& description = "videotestsrc num-buffers=3"
                                                      " ! video/x-raw,format=GRAY8,width=47,height=6"
                                                      " ! glupload ! kfftglspectrum smoothing=1 ! fakesink",
                     const std::function<void(GstBin*)>& prepare = {}) {
        const gst::object_ptr<GstElement> pipeline(gst_parse_launch(description.c_str(), nullptr));
        const std::unique_ptr<GstContext, gst::mini_object_release> shared(
            gst_context_new(GST_GL_DISPLAY_CONTEXT_TYPE, TRUE));
        gst_context_set_gl_display(shared.get(), display.get());
        gst_element_set_context(pipeline.get(), shared.get());
        if (prepare)
            prepare(GST_BIN(pipeline.get()));

        gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
        std::unique_ptr<GstMessage, gst::mini_object_release> end(gst_bus_timed_pop_filtered(
            GST_ELEMENT_BUS(pipeline.get()), 120 * GST_SECOND, GstMessageType(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
        gst_element_set_state(pipeline.get(), GST_STATE_NULL);
        const bool has_failed = end && GST_MESSAGE_TYPE(end.get()) == GST_MESSAGE_ERROR;
        std::string outcome = has_failed ? text_of(end.get()) : end ? "" : "stalled";
        end.reset();
        // Otherwise this test's display could end during the next test, and take that one's with it.
        EXPECT_TRUE(become_sole_owner(pipeline.get()));
        return outcome;
    }

    static std::string text_of(GstMessage* error) {
        GError* failure = nullptr;
        gst_message_parse_error(error, &failure, nullptr);
        return std::unique_ptr<GError, gst::released_by<g_error_free>>(failure)->message;
    }

    inline static GstGLFuncs real{};
    gst::object_ptr<GstGLDisplay> display;
    gst::object_ptr<GstGLContext> context;
    std::optional<gl::device> gpu;
};

}  // namespace kfft::test
