#include "gst/common/option_spec.hpp"

#include <gst/gst.h>

namespace kfft::gst {
namespace {

/// The choices of channel-mode are the type GstKfftChannelMode.
GType enum_type(const detail::option_row& row) {
    std::string name = "GstKfft";
    for (const char* letter = row.name; *letter != 0; ++letter)
        if (*letter != '-')
            name += letter == row.name || letter[-1] == '-' ? g_ascii_toupper(*letter) : *letter;
    // Elements share these types, and so do the two plugins.
    if (const GType earlier = g_type_from_name(name.c_str()))
        return earlier;
    auto* values = g_new0(GEnumValue, row.choices.size() + 1);
    for (std::size_t i = 0; i < row.choices.size(); ++i)
        values[i] = {static_cast<int>(i), row.choices[i].help, row.choices[i].name};
    return g_enum_register_static(name.c_str(), values);
}

/// GObject would drop a size past its range with a line on stderr, and the pipeline would run on with another. This
/// kind of property shows the range but takes any value, for the analysis to refuse by name.
GParamSpec* size_spec(const detail::option_row& row, guint initial, GParamFlags flags) {
    static const GType type = [] {
        constexpr const char* name = "GstKfftSizeParam";
        const auto init_class = [](gpointer spec_class, gpointer) {
            static_cast<GParamSpecClass*>(spec_class)->value_validate = nullptr;
#if GLIB_CHECK_VERSION(2, 74, 0)
            static_cast<GParamSpecClass*>(spec_class)->value_is_valid = nullptr;
#endif
        };
        const GType earlier = g_type_from_name(name);
        return earlier != 0 ? earlier
                            : g_type_register_static_simple(G_TYPE_PARAM_UINT, name, sizeof(GParamSpecClass),
                                                            init_class, sizeof(GParamSpecUInt), nullptr, GTypeFlags{});
    }();
    auto* spec = static_cast<GParamSpecUInt*>(g_param_spec_internal(type, row.name, row.title, row.help, flags));
    spec->minimum = guint(row.low);
    spec->maximum = guint(row.high);
    spec->default_value = initial;
    return &spec->parent_instance;
}

}  // namespace

GParamSpec* spec_of(const detail::option_row& row) {
    const auto flags = GParamFlags(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING |
                                   (row.traits & detail::animated ? GST_PARAM_CONTROLLABLE : 0));
    if (row.type == option_type::text)
        return g_param_spec_string(row.name, row.title, row.help, std::get<std::string>(row.initial).c_str(), flags);
    const long double initial = std::get<long double>(row.initial);
    if (row.type == option_type::choice)
        return g_param_spec_enum(row.name, row.title, row.help, enum_type(row), int(initial), flags);
    if (row.type == option_type::flag)
        return g_param_spec_boolean(row.name, row.title, row.help, initial != 0, flags);
    if (row.type == option_type::number)
        return g_param_spec_double(row.name, row.title, row.help, row.low, row.high, double(initial), flags);
    if (row.high > G_MAXUINT)
        return g_param_spec_uint64(row.name, row.title, row.help, guint64(row.low), guint64(row.high), guint64(initial),
                                   flags);
    if (row.traits & detail::refused_late)
        return size_spec(row, guint(initial), flags);
    return g_param_spec_uint(row.name, row.title, row.help, guint(row.low), guint(row.high), guint(initial), flags);
}

detail::option_value option_value_of(const GValue* value) {
    using number = long double;
    switch (G_TYPE_FUNDAMENTAL(G_VALUE_TYPE(value))) {
    case G_TYPE_STRING: return std::string(g_value_get_string(value) != nullptr ? g_value_get_string(value) : "");
    case G_TYPE_ENUM: return number(g_value_get_enum(value));
    case G_TYPE_BOOLEAN: return number(g_value_get_boolean(value) != FALSE);
    case G_TYPE_DOUBLE: return number(g_value_get_double(value));
    case G_TYPE_UINT64: return number(g_value_get_uint64(value));
    default: return number(g_value_get_uint(value));
    }
}

void store(const detail::option_value& value, GValue* out) {
    if (const auto* text = std::get_if<std::string>(&value))
        return g_value_set_string(out, text->c_str());
    const long double number = std::get<long double>(value);
    switch (G_TYPE_FUNDAMENTAL(G_VALUE_TYPE(out))) {
    case G_TYPE_ENUM: return g_value_set_enum(out, int(number));
    case G_TYPE_BOOLEAN: return g_value_set_boolean(out, number != 0);
    case G_TYPE_DOUBLE: return g_value_set_double(out, double(number));
    case G_TYPE_UINT64: return g_value_set_uint64(out, guint64(number));
    default: return g_value_set_uint(out, guint(number));
    }
}

}  // namespace kfft::gst
