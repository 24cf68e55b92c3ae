#include "gst/inverse/inverse_caps.hpp"

#include "gst/common/audio_format.hpp"

#include <kfft/limits.hpp>
#include <kfft/option_info.hpp>

#include <kfft/error.hpp>

#include <gst/audio/audio.h>

#include <algorithm>
#include <array>
#include <bit>

namespace kfft::gst {
namespace {

std::string number_text(double value) {
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> digits{};
    return g_ascii_formatd(digits.data(), digits.size(), "%.10g", value);
}

/// Typed access to the fields of a structure. It remembers the first that is absent or wrong, and gives a harmless
/// value in its place.
class field_reader {
public:
    explicit field_reader(const GstStructure* fields) : fields_(fields) {}

    [[nodiscard]] bool has(const char* name) const { return gst_structure_has_field(fields_, name); }
    /// Empty if there is none.
    [[nodiscard]] const std::string& fault() const { return fault_; }

    void refuse(const char* name, const std::string& reason) {
        if (!fault_.empty())
            return;
        if (const GValue* value = gst_structure_get_value(fields_, name)) {
            const text_ptr text(gst_value_serialize(value));
            fault_ = std::string(name) + " (" + std::string(text ? text.get() : "?").substr(0, 80) + ") in the caps " +
                     reason;
        } else {
            fault_ = std::string("the caps have no field ") + name + "; give all that kfftspectrum writes";
        }
    }

    [[nodiscard]] int count(const char* name, int low, int high) {
        int value = 0;
        if (gst_structure_get_int(fields_, name, &value) && value >= low && value <= high)
            return value;
        refuse(name, "must be an int from " + std::to_string(low) + " to " + std::to_string(high));
        return low;
    }

    /// Takes an int too, which is what "14" becomes in caps that someone typed.
    [[nodiscard]] double number(const char* name, double low, double high) {
        double value = low - 1;
        if (int whole = 0; gst_structure_get_int(fields_, name, &whole))
            value = whole;
        gst_structure_get_double(fields_, name, &value);
        if (!(value >= low && value <= high))
            refuse(name, "must be a number from " + number_text(low) + " to " + number_text(high));
        return value;
    }

    [[nodiscard]] std::string text(const char* name) {
        const char* value = gst_structure_get_string(fields_, name);
        if (value == nullptr)
            refuse(name, "must be a string");
        return value != nullptr ? value : "";
    }

    /// Sets an option from the field of that name, or of the one given.
    void read(option_set& options, std::string_view option, const char* field = nullptr) {
        const option_info info(option);
        const char* name = field != nullptr ? field : info.name();
        if (info.type() == option_type::count) {
            // The caps hold resolved values, so 0 does not stand for an automatic one.
            options.set(option, count(name, std::max(1, int(info.lowest())), int(info.highest())));
        } else if (info.type() == option_type::number) {
            const double value = number(name, info.lowest(), info.highest());
            options.set(option, fault_.empty() ? value : info.lowest());
        } else if (info.type() == option_type::flag) {
            gboolean value = FALSE;
            if (!gst_structure_get_boolean(fields_, name, &value))
                refuse(name, "must be a boolean");
            options.set(option, value != FALSE);
        } else {
            const std::string value = text(name);
            if (std::ranges::count(info.choices(), value) != 0)
                options.set(option, value);
            else
                refuse(name, "is not a value of kfftspectrum's property of that name");
        }
    }

    void copy_fraction(const char* name, int least_numerator, GstCaps* to) {
        int numerator = 0;
        int denominator = 0;
        if (!gst_structure_get_fraction(fields_, name, &numerator, &denominator) || numerator < least_numerator ||
            denominator < 1)
            refuse(name, least_numerator == 0 ? "must be a fraction of 0 or more" : "must be a fraction above 0");
        else
            gst_caps_set_simple(to, name, GST_TYPE_FRACTION, numerator, denominator, nullptr);
    }

    void copy_channel_mask(int channels, GstCaps* to) {
        guint64 mask = 0;
        if (!has("channel-mask") && channels <= 2)
            return;
        if (has("channel-mask") && (!gst_structure_get(fields_, "channel-mask", GST_TYPE_BITMASK, &mask, nullptr) ||
                                    (mask != 0 && std::popcount(mask) != channels) || mask > known_channel_mask()))
            refuse("channel-mask", "must be a bitmask of 0, or of " + std::to_string(channels) + " known positions");
        gst_caps_set_simple(to, "channel-mask", GST_TYPE_BITMASK, mask, nullptr);
    }

private:
    const GstStructure* fields_;
    std::string fault_;
};

caps_ptr read_audio(field_reader& fields, option_set& options) {
    if (fields.has("transform") && fields.text("transform") == "cqt")
        fields.refuse("transform", "cannot be inverted; set transform=stft on kfftspectrum");
    if (fields.has("iq"))
        fields.refuse("iq", "cannot be inverted; set iq=false on kfftspectrum");
    const int channels = fields.count("channels", 1, limits::channels);
    const int rate = fields.count("rate", 1, G_MAXINT);
    for (const auto key : {opt::fft_size, opt::window_size, opt::hop_size})
        fields.read(options, key);
    const int fft_size = int(options[opt::fft_size]);
    if (options[opt::window_size] > options[opt::fft_size])
        fields.refuse("window-size", "must be an int from 1 to " + std::to_string(fft_size));
    fields.read(options, opt::frames_per_buffer, "frames");
    fields.read(options, opt::padding);
    if (fields.count("bins", 1, G_MAXINT) != fft_size / 2 + 1)
        fields.refuse("bins", "contradicts fft-size, which gives " + std::to_string(fft_size / 2 + 1));
    if (fields.has("freq-scale") && fields.text("freq-scale") != "linear")
        fields.refuse("freq-scale", "contradicts unit=complex, which is always linear");
    for (const option_info& option : option_info::all(job_set::audio_inverse))
        if (option.is_in_caps() && fields.has(option.name()))
            fields.read(options, option.name());

    caps_ptr output(gst_caps_copy_nth(inverse_source_caps().get(), 0));
    gst_caps_set_simple(output.get(), "rate", G_TYPE_INT, rate, "channels", G_TYPE_INT, channels, nullptr);
    fields.copy_channel_mask(channels, output.get());
    return output;
}

caps_ptr read_video(field_reader& fields) {
    const int width = fields.count("width", 1, limits::side);
    const int height = fields.count("height", 1, limits::side);
    const char* format = fields.count("depth", 1, 16) <= 8 ? "GRAY8" : "GRAY16_LE";
    caps_ptr output(gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format, "width", G_TYPE_INT, width,
                                        "height", G_TYPE_INT, height, nullptr));
    fields.copy_fraction("framerate", 0, output.get());
    fields.copy_fraction("pixel-aspect-ratio", 1, output.get());
    return output;
}

numbers_origin read_origin(field_reader& fields) {
    if (fields.count("version", 0, G_MAXINT) != 1)
        fields.refuse("version", "is unknown; this kfftinverse reads version 1");

    numbers_origin origin;
    option_set& options = origin.options;
    fields.read(options, opt::unit);
    if (options[opt::unit] != unit::complex)
        fields.refuse("unit", "cannot be inverted; set unit=complex on kfftspectrum");
    fields.read(options, opt::normalization);
    fields.read(options, opt::window);
    fields.read(options, opt::detrend);
    if (options[opt::window] == window_shape::kaiser)
        fields.read(options, opt::kaiser_beta);

    const std::string media = fields.text("media");
    if (media != "audio" && media != "video")
        fields.refuse("media", "must be audio or video");
    origin.output = media == "audio" ? read_audio(fields, options) : read_video(fields);
    return origin;
}

}  // namespace

numbers_origin origin_of(const GstCaps* numbers) {
    if (!gst_caps_is_fixed(numbers))
        throw data_error("the caps must give one value for each field");
    field_reader fields(gst_caps_get_structure(numbers, 0));
    numbers_origin origin = read_origin(fields);
    if (!fields.fault().empty())
        throw data_error(fields.fault());
    return origin;
}

caps_ptr inverse_output_for(const GstCaps* numbers) {
    if (!gst_caps_is_fixed(numbers))
        return nullptr;
    field_reader fields(gst_caps_get_structure(numbers, 0));
    numbers_origin origin = read_origin(fields);
    return fields.fault().empty() ? std::move(origin.output) : nullptr;
}

caps_ptr inverse_source_caps() {
    const text_ptr text(g_strdup_printf(
        "audio/x-raw, format=F32LE, layout=interleaved, rate=[1, 2147483647], channels=[1, %u]; "
        "video/x-raw, format={GRAY8, GRAY16_LE}, width=[1, %zu], height=[1, %zu], framerate=[0/1, 2147483647/1]",
        limits::channels, limits::side, limits::side));
    return caps_ptr(gst_caps_from_string(text.get()));
}

}  // namespace kfft::gst
