#pragma once

#include "gst/common/handles.hpp"
#include "gst/common/properties.hpp"
#include "gst/common/report.hpp"

#include <gst/base/gstbasetransform.h>

#include <algorithm>
#include <type_traits>

namespace kfft::gst {

/// Makes a subclass of GstBaseTransform, or of a `Parent` that derives from it, out of a C++ class, which has
///   - a constructor from GstBaseTransform* that does not throw,
///   - a `property_store properties`, which any thread may use,
///   - `type_name`, the `jobs` whose options it has, and `static void describe(GstBaseTransformClass*)` for pads and
///   methods,
///   - if it wants, `note_change(name)`, which the thread that has set a property calls.
template <class Element, class Parent = GstBaseTransform, class ParentClass = GstBaseTransformClass,
          GType (*ParentType)() = gst_base_transform_get_type>
class element_type {
public:
    static GType get() {
        static const GType type =
            g_type_register_static_simple(ParentType(), Element::type_name, sizeof(ParentClass), init_class,
                                          sizeof(instance), init_instance, GTypeFlags{});
        return type;
    }

    static Element& of(void* object) { return *static_cast<instance*>(object)->element; }

    /// A C callback that calls a method. An exception becomes a bus error, and the result `Failed`.
    template <auto Method, auto Failed, class... Arguments>
    static auto call(GstBaseTransform* base, Arguments... arguments) noexcept
        -> decltype((of(base).*Method)(arguments...)) {
        try {
            return (of(base).*Method)(arguments...);
        } catch (...) {
            const GstFlowReturn flow = report_exception(GST_ELEMENT(base));
            if constexpr (std::is_same_v<decltype(Failed), GstFlowReturn>)
                return flow;
            else
                return Failed;
        }
    }

private:
    struct instance {
        Parent base;
        Element* element;
    };

    /// GObject calls this after all the properties of one g_object_set(), so that they take effect together.
    static void dispatch_changes(GObject* object, guint count, GParamSpec** changed) {
        const auto is_setting = [](const GParamSpec* spec) {
            return spec->owner_type == get() && (spec->flags & G_PARAM_WRITABLE) != 0;
        };
        if (std::any_of(changed, changed + count, is_setting))
            guarded(GST_ELEMENT(object), [&] {
                forget_errors(GST_ELEMENT(object));
                of(object).properties.commit();
                if constexpr (requires { of(object).note_change(""); })
                    for (const GParamSpec* spec : std::span(changed, count))
                        of(object).note_change(spec->name);
            });
        G_OBJECT_CLASS(g_type_class_peek(ParentType()))->dispatch_properties_changed(object, count, changed);
    }

    static void init_instance(GTypeInstance* object, gpointer) {
        auto* self = reinterpret_cast<instance*>(object);
        self->element = new Element(GST_BASE_TRANSFORM_CAST(object));
    }

    static void init_class(gpointer type, gpointer) {
        auto* object_class = static_cast<GObjectClass*>(type);
        object_class->finalize = [](GObject* object) {
            delete &of(object);
            G_OBJECT_CLASS(g_type_class_peek(ParentType()))->finalize(object);
        };
        object_class->set_property = [](GObject* object, guint, const GValue* value, GParamSpec* spec) {
            guarded(GST_ELEMENT(object), [&] { of(object).properties.set(spec->name, value); });
        };
        object_class->dispatch_properties_changed = dispatch_changes;
        object_class->get_property = [](GObject* object, guint id, GValue* value, GParamSpec* spec) {
            of(object).properties.get(id, spec->name, value);
        };
        GST_ELEMENT_CLASS(type)->change_state = [](GstElement* element, GstStateChange change) {
            if (change == GST_STATE_CHANGE_READY_TO_PAUSED)
                forget_errors(element);
            return GST_ELEMENT_CLASS(g_type_class_peek(ParentType()))->change_state(element, change);
        };
        property_store::install(object_class, Element::jobs);
        Element::describe(static_cast<GstBaseTransformClass*>(type));
    }
};

inline void add_pad(GstBaseTransformClass* type, GstPadDirection direction, const caps_ptr& caps) {
    GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
    gst_element_class_add_pad_template(
        GST_ELEMENT_CLASS(type),
        gst_pad_template_new(direction == GST_PAD_SINK ? "sink" : "src", direction, GST_PAD_ALWAYS, caps.get()));
}

}  // namespace kfft::gst
