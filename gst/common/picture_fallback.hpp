#pragma once

#include "gst/common/properties.hpp"

#include <functional>
#include <optional>

namespace kfft::gst {

/// Remembers the last settings that gave pictures, so that a slider cannot end playback. One thread at a time.
class picture_fallback {
public:
    /// Calls `use`, which changes nothing if it throws, with the wanted settings. If they are refused and earlier ones
    /// have worked, it warns and tries the earlier view and colours, and then all the earlier settings. Returns those
    /// that were taken; if none are, it throws the first refusal.
    option_set apply(GstElement* element, const option_set& wanted, const std::function<void(const option_set&)>& use);
    /// At the start of playback, wrong settings are an error.
    void forget() { *this = {}; }

private:
    std::optional<option_set> working_;
    /// A slider passes through many values that are refused, and one warning does for them all.
    bool has_warned_ = false;
};

}  // namespace kfft::gst
