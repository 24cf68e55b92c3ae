// Which caps can follow from which on kfftspectrum's pads.
#pragma once

#include "gst/common/handles.hpp"
#include "gst/common/properties.hpp"

namespace kfft::gst {

[[nodiscard]] caps_ptr spectrum_sink_caps();
[[nodiscard]] caps_ptr spectrum_source_caps();

/// Whether numbers come before pictures: with a preset, or with an option that shapes only numbers.
[[nodiscard]] bool prefers_numbers(const option_set& settings);

/// The containers that an input can become, the preferred one first. Numbers are described only by choose_output(),
/// which can tell why settings do not work.
[[nodiscard]] caps_ptr outputs_for(const GstCaps* input, const option_set& settings);
/// The inputs that can become these outputs, with the rate, size and so on that they ask for. Where the filter has none
/// of those, others of the same medium are let in, so that choose_output() can say what is wrong.
[[nodiscard]] caps_ptr inputs_for(const GstCaps* output, const option_set& settings, GstCaps* filter);

/// Fixed caps for a fixed input, from the first of downstream's offers that fits. Throws kfft::error if none does.
[[nodiscard]] caps_ptr choose_output(const GstCaps* input, const GstCaps* offers, const option_set& settings);

}  // namespace kfft::gst
