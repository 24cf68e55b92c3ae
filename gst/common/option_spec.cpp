#include "gst/common/option_spec.hpp"

#include <gst/gst.h>

namespace kfft::gst {
namespace {

/// The choices of channel-mode are the type GstKfftChannelMode.
GType enum_type(const option_info& option) {
    std::string name = "GstKfft";
    for (const char* letter = option.name(); *letter != 0; ++letter)
        if (*letter != '-')
            name += letter == option.name() || letter[-1] == '-' ? g_ascii_toupper(*letter) : *letter;
    // Elements share these types, and so do the two plugins.
    if (const GType earlier = g_type_from_name(name.c_str()))
        return earlier;
    const std::vector<const char*> choices = option.choices();
    auto* values = g_new0(GEnumValue, choices.size() + 1);
    for (std::size_t i = 0; i < choices.size(); ++i)
        values[i] = {static_cast<int>(i), option.help_of_choice(choices[i]), choices[i]};
    return g_enum_register_static(name.c_str(), values);
}

/// GObject would drop a size past its range with a line on stderr, and the pipeline would run on with another. This
/// kind of property shows the range but takes any value, for the analysis to refuse by name.
GParamSpec* size_spec(const option_info& option, guint initial, GParamFlags flags) {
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
    auto* spec =
        static_cast<GParamSpecUInt*>(g_param_spec_internal(type, option.name(), option.title(), option.help(), flags));
    spec->minimum = guint(option.lowest());
    spec->maximum = guint(option.highest());
    spec->default_value = initial;
    return &spec->parent_instance;
}

}  // namespace

GParamSpec* spec_of(const option_info& option) {
    const auto flags = GParamFlags(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING |
                                   (option.is_animated() ? GST_PARAM_CONTROLLABLE : 0));
    const auto make = [&](auto maker, auto... values) {
        return maker(option.name(), option.title(), option.help(), values..., flags);
    };
    if (option.type() == option_type::text)
        return make(g_param_spec_string, option_set().text(option.name()).c_str());
    const double initial = option_set().number(option.name());
    if (option.type() == option_type::choice)
        return make(g_param_spec_enum, enum_type(option), int(initial));
    if (option.type() == option_type::flag)
        return make(g_param_spec_boolean, initial != 0);
    if (option.type() == option_type::number)
        return make(g_param_spec_double, option.lowest(), option.highest(), initial);
    if (option.highest() > G_MAXUINT)
        return make(g_param_spec_uint64, guint64(option.lowest()), guint64(option.highest()), guint64(initial));
    if (option.is_refused_late())
        return size_spec(option, guint(initial), flags);
    return make(g_param_spec_uint, guint(option.lowest()), guint(option.highest()), guint(initial));
}

// A count of 64 bits goes as text, since a double would round it.
void set_option(option_set& options, const char* name, const GValue* value) {
    switch (G_TYPE_FUNDAMENTAL(G_VALUE_TYPE(value))) {
    case G_TYPE_STRING: options.set(name, g_value_get_string(value) != nullptr ? g_value_get_string(value) : ""); break;
    case G_TYPE_UINT64: options.set(name, std::to_string(g_value_get_uint64(value))); break;
    case G_TYPE_ENUM: return option_info(name).set_unchecked(options, g_value_get_enum(value));
    case G_TYPE_BOOLEAN: return option_info(name).set_unchecked(options, g_value_get_boolean(value) != FALSE);
    case G_TYPE_DOUBLE: return option_info(name).set_unchecked(options, g_value_get_double(value));
    default: return option_info(name).set_unchecked(options, g_value_get_uint(value));
    }
}

void get_option(const option_set& options, const char* name, GValue* out) {
    switch (G_TYPE_FUNDAMENTAL(G_VALUE_TYPE(out))) {
    case G_TYPE_STRING: return g_value_set_string(out, options.text(name).c_str());
    case G_TYPE_UINT64: return g_value_set_uint64(out, std::stoull(options.text(name)));
    case G_TYPE_ENUM: return g_value_set_enum(out, int(options.number(name)));
    case G_TYPE_BOOLEAN: return g_value_set_boolean(out, options.number(name) != 0);
    case G_TYPE_DOUBLE: return g_value_set_double(out, options.number(name));
    default: return g_value_set_uint(out, guint(options.number(name)));
    }
}

}  // namespace kfft::gst
