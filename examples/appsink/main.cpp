// Pulls numbers from an appsink, and prints the loudest frequency of each frame of a media file.
#include <gst/app/gstappsink.h>

#include <algorithm>
#include <cstdio>

namespace {

/// One buffer is one frame here, because frames-per-buffer is 1 and the channels are averaged.
void print_peak(GstSample* sample) {
    int rate = 0;
    int fft_size = 0;
    int bins = 0;
    gst_structure_get(gst_caps_get_structure(gst_sample_get_caps(sample), 0), "rate", G_TYPE_INT, &rate, "fft-size",
                      G_TYPE_INT, &fft_size, "bins", G_TYPE_INT, &bins, nullptr);

    GstBuffer* buffer = gst_sample_get_buffer(sample);
    GstMapInfo map;
    if (!gst_buffer_map(buffer, &map, GST_MAP_READ))
        return;
    const auto* levels = reinterpret_cast<const float*>(map.data);
    const float* peak = std::max_element(levels, levels + bins);
    std::printf("%8.3f s %8.1f Hz %7.1f dB\n", double(GST_BUFFER_PTS(buffer)) / GST_SECOND,
                double(peak - levels) * rate / fft_size, *peak);
    gst_buffer_unmap(buffer, &map);
}

/// The next error, if any. A file without sound may give only a warning, and then no end would reach the sink.
GError* pop_failure(GstBus* bus) {
    GError* error = nullptr;
    GstMessage* message = nullptr;
    while (error == nullptr && (message = gst_bus_pop(bus)) != nullptr) {
        if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
            gst_message_parse_error(message, &error, nullptr);
        } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING) {
            g_autoptr(GError) warning = nullptr;
            gst_message_parse_warning(message, &warning, nullptr);
            if (g_error_matches(warning, GST_PARSE_ERROR, GST_PARSE_ERROR_DELAYED_LINK))
                error = g_error_new_literal(warning->domain, warning->code, "the file has no audio");
        }
        gst_message_unref(message);
    }
    return error;
}

/// Pulls until the stream ends or fails. An appsink hears nothing of errors, so the bus is read between pulls.
GError* print_peaks(GstElement* pipeline) {
    GstElement* sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    GError* error = nullptr;
    do {
        if (GstSample* sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 100 * GST_MSECOND)) {
            print_peak(sample);
            gst_sample_unref(sample);
        }
        error = pop_failure(GST_ELEMENT_BUS(pipeline));
    } while (error == nullptr && !gst_app_sink_is_eos(GST_APP_SINK(sink)));
    gst_object_unref(sink);
    return error;
}

}  // namespace

int main(int argc, char** argv) {
    gst_init(&argc, &argv);
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s FILE\n", argv[0]);
        return 2;
    }

    GError* error = nullptr;
    GstElement* pipeline =
        gst_parse_launch_full("filesrc name=source ! decodebin ! audio/x-raw ! kfftspectrum fft-size=4096 ! "
                              "application/x-kfft-spectrum ! appsink name=sink sync=false max-buffers=16",
                              nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
    if (pipeline != nullptr) {
        gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "source::location", argv[1], nullptr);
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        error = print_peaks(pipeline);
        gst_element_set_state(pipeline, GST_STATE_NULL);
        gst_object_unref(pipeline);
    }
    if (error == nullptr)
        return 0;
    std::fprintf(stderr, "%s\n", error->message);
    g_error_free(error);
    return 1;
}
