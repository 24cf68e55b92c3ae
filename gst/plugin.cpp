#include "gst/common/report.hpp"
#include "gst/elements.hpp"

namespace {

gboolean register_elements(GstPlugin* plugin) {
    kfft::gst::start_logging();
    return gst_element_register(plugin, "kfftspectrum", GST_RANK_NONE, kfft::gst::spectrum_type()) &&
           gst_element_register(plugin, "kfftmeter", GST_RANK_NONE, kfft::gst::meter_type()) &&
           gst_element_register(plugin, "kfftvideometer", GST_RANK_NONE, kfft::gst::video_meter_type()) &&
           gst_element_register(plugin, "kfftinverse", GST_RANK_NONE, kfft::gst::inverse_type()) &&
           gst_element_register(plugin, "kfftconvolve", GST_RANK_NONE, kfft::gst::convolve_type()) &&
           gst_element_register(plugin, "kfftdenoise", GST_RANK_NONE, kfft::gst::denoise_type());
}

}  // namespace

#define PACKAGE "kfft"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, kfft, "Spectra of audio and video", register_elements,
                  KFFT_VERSION, "MIT/X11", PACKAGE, "Unknown package origin")
