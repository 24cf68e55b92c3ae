// Plays a file, with a spectrogram in a window and bars in the terminal.
#include <gst/gst.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <span>
#include <string>

namespace {

struct bars {
    gint64 due;
    std::string text;
};

bars bars_of(const GstStructure* reading) {
    static constexpr std::array blocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    guint64 time = 0;
    gst_structure_get_uint64(reading, "stream-time", &time);
    gsize size = 0;
    const void* levels =
        g_bytes_get_data(static_cast<GBytes*>(g_value_get_boxed(gst_structure_get_value(reading, "levels"))), &size);

    bars row{gint64(time), {}};
    for (const float level : std::span(static_cast<const float*>(levels), size / sizeof(float)))
        row.text += blocks[std::size_t(std::clamp((level + 80) / 9, 0.0F, 8.0F))];
    return row;
}

/// The meter runs ahead of the loudspeaker, so each reading waits until playback has reached it.
GError* draw_until_end(GstElement* player) {
    constexpr auto wanted = GstMessageType(GST_MESSAGE_ELEMENT | GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    std::deque<bars> waiting;
    GError* error = nullptr;
    for (bool ended = false; !ended && error == nullptr;) {
        if (GstMessage* message = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(player), 10 * GST_MSECOND, wanted)) {
            if (gst_message_has_name(message, "kfftmeter"))
                waiting.push_back(bars_of(gst_message_get_structure(message)));
            if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
                gst_message_parse_error(message, &error, nullptr);
            ended = GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS;
            gst_message_unref(message);
        }
        gint64 position = -1;
        gst_element_query_position(player, GST_FORMAT_TIME, &position);
        for (; !waiting.empty() && waiting.front().due <= position; waiting.pop_front())
            std::printf("\r%6.2f |%s|", double(waiting.front().due) / GST_SECOND, waiting.front().text.c_str());
        std::fflush(stdout);
    }
    std::puts("");
    return error;
}

void set_element(GstElement* player, const char* property, const char* description, GError** error) {
    if (*error == nullptr)
        g_object_set(player, property, gst_parse_launch_full(description, nullptr, GST_PARSE_FLAG_FATAL_ERRORS, error),
                     nullptr);
}

}  // namespace

int main(int argc, char** argv) {
    gst_init(&argc, &argv);
    if (argc < 2 || argc > 4) {
        std::fprintf(stderr, "usage: %s FILE [AUDIO-SINK [VIDEO-SINK]]\n", argv[0]);
        return 2;
    }

    GError* error = nullptr;
    if (GstElement* player = gst_parse_launch("playbin flags=audio+vis+soft-volume", &error)) {
        set_element(player, "vis-plugin", "kfftspectrum freq-scale=log", &error);
        set_element(player, "audio-filter", "kfftmeter freq-scale=log bands=64 interval=40000000", &error);
        set_element(player, "audio-sink", argc > 2 ? argv[2] : "autoaudiosink", &error);
        set_element(player, "video-sink", argc > 3 ? argv[3] : "autovideosink", &error);
        if (gchar* uri = error == nullptr ? gst_filename_to_uri(argv[1], &error) : nullptr) {
            g_object_set(player, "uri", uri, nullptr);
            g_free(uri);
            gst_element_set_state(player, GST_STATE_PLAYING);
            error = draw_until_end(player);
            gst_element_set_state(player, GST_STATE_NULL);
        }
        gst_object_unref(player);
    }
    if (error != nullptr)
        std::fprintf(stderr, "cannot play %s: %s\n", argv[1], error->message);
    const bool failed = error != nullptr;
    g_clear_error(&error);
    return failed ? 1 : 0;
}
