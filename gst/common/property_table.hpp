#pragma once

#include "gst/common/properties.hpp"

namespace kfft::gst {

/// All that is known of one writable property.
struct property_row {
    const char* name;
    unsigned groups;
    const char* help;
    /// For numbers.
    double low;
    double high;
    GParamSpec* (*make_spec)(const property_row&);
    void (*read)(const element_settings&, GValue*);
    void (*write)(element_settings&, const GValue*);
    void (*copy)(const element_settings& from, element_settings& to);
};

[[nodiscard]] std::span<const property_row> property_table();

}  // namespace kfft::gst
