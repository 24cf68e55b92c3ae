/* Registers the plugin from a static library, so that no plugin file is needed, and runs the pipeline it is given. */
#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE(kfft);

int main(int argc, char** argv) {
    gst_init(&argc, &argv);
    GST_PLUGIN_STATIC_REGISTER(kfft);
    if (argc < 4) {
        g_printerr("usage: %s SOURCE ! ... ! SINK\n", argv[0]);
        return 2;
    }

    GError* error = NULL;
    GstElement* pipeline = gst_parse_launchv_full((const gchar**)argv + 1, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
    if (pipeline != NULL) {
        GstBus* bus = gst_element_get_bus(pipeline);
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        GstMessage* end = gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
        if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR)
            gst_message_parse_error(end, &error, NULL);
        gst_message_unref(end);
        gst_element_set_state(pipeline, GST_STATE_NULL);
        gst_object_unref(bus);
        gst_object_unref(pipeline);
    }
    if (error == NULL)
        return 0;
    g_printerr("%s\n", error->message);
    g_error_free(error);
    return 1;
}
