/* For loader.c: plays pipelines, and prints how each ended. */
#include <gst/gst.h>
#include <stdlib.h>
#include <string.h>

/* Kept and shared, as docs/gpu.md tells apps to do: on EGL, the end of one display can take the others with it. */
static GstContext* gl_display = NULL;

static void seek_and_stop(const char* description) {
    GstElement* pipeline = gst_parse_launch(description, NULL);
    if (gl_display != NULL)
        gst_element_set_context(pipeline, gl_display);
    gst_element_set_state(pipeline, GST_STATE_PAUSED);
    GstMessage* message = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), 100 * GST_SECOND,
                                                     GST_MESSAGE_ASYNC_DONE | GST_MESSAGE_ERROR);
    if (message == NULL) {
        g_print("stalled\n");
    } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
        GError* error = NULL;
        gst_message_parse_error(message, &error, NULL);
        g_print("error: %s\n", error->message);
    } else {
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        const gboolean sought = gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SECOND);
        const gboolean resumed =
            gst_element_get_state(pipeline, NULL, NULL, 100 * GST_SECOND) == GST_STATE_CHANGE_SUCCESS;
        g_print(sought && resumed ? "played\n" : "lost after a seek\n");
    }
    if (gl_display == NULL)
        gl_display = gst_element_get_context(pipeline, "gst.gl.GLDisplay");
    gst_element_set_state(pipeline, GST_STATE_NULL);
    gst_object_unref(pipeline);
}

static void linger(void) {
    g_usleep(400 * 1000);
}

static gboolean driver_is_loaded(void) {
    char* maps = NULL;
    const gboolean found = g_file_get_contents("/proc/self/maps", &maps, NULL, NULL) && strstr(maps, "libOpenCL");
    g_free(maps);
    return found;
}

/* Exits, slowly, some milliseconds after the pipeline has turned to OpenCL. */
static void exit_while_playing(const char* milliseconds, const char* description) {
    atexit(linger);
    gst_element_set_state(gst_parse_launch(description, NULL), GST_STATE_PLAYING);
    for (int tries = 0; tries < 1000 && !driver_is_loaded(); ++tries)
        g_usleep(10 * 1000);
    g_usleep(1000 * strtoul(milliseconds, NULL, 10));
    g_print(driver_is_loaded() ? "exiting\n" : "no driver\n");
    exit(0);
}

int run(char** words) {
    gst_init(NULL, NULL);
    if (strcmp(words[0], "--exit-after") == 0)
        exit_while_playing(words[1], words[2]);
    for (; *words != NULL; ++words)
        seek_and_stop(*words);
    return 0;
}
