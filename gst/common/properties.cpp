#include "gst/common/properties.hpp"

#include "gst/common/property_table.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace kfft::gst {
namespace {

enum property_id : guint { active_backend_id = 1, frequencies_id, first_row_id };

}  // namespace

void property_store::install(GObjectClass* type, unsigned groups) {
    guint id = first_row_id;
    for (const property_row& row : property_table()) {
        if (row.groups & groups)
            g_object_class_install_property(type, id, row.make_spec(row));
        ++id;
    }
    constexpr auto read_only = GParamFlags(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    if (groups & backend_properties)
        g_object_class_install_property(
            type, active_backend_id,
            g_param_spec_string("active-backend", "active-backend", "The backend and device in use", "", read_only));
    if (groups & audio_properties)
        g_object_class_install_property(type, frequencies_id,
                                        g_param_spec_boxed("frequencies", "frequencies",
                                                           "The centre of each bin or band in Hz, as float32",
                                                           G_TYPE_BYTES, read_only));
}

void property_store::set(guint id, const GValue* value) {
    const auto table = property_table();
    const std::scoped_lock lock(mutex_);
    table[id - first_row_id].write(settings_, value);
    chosen_.insert(id - first_row_id);

    element_settings merged{.analysis = settings_of(settings_.preset)};
    for (const std::size_t index : chosen_)
        table[index].copy(settings_, merged);
    const auto chosen = [&](std::string_view name) {
        return std::any_of(chosen_.begin(), chosen_.end(),
                           [&](std::size_t index) { return table[index].name == name; });
    };
    merged.picture.freq_scale_chosen = chosen("freq-scale") || merged.preset != preset::none;
    merged.picture.min_db_chosen = chosen("min-db");
    merged.picture.max_db_chosen = chosen("max-db");
    settings_ = std::move(merged);
}

void property_store::commit() {
    const std::scoped_lock lock(mutex_);
    committed_ = settings_;
    changed_ = true;
}

void property_store::get(guint id, GValue* value) const {
    const std::scoped_lock lock(mutex_);
    if (id == active_backend_id)
        g_value_set_string(value, backend_.c_str());
    else if (id == frequencies_id)
        g_value_take_boxed(value, g_bytes_new(frequencies_.data(), frequencies_.size() * sizeof(float)));
    else
        property_table()[id - first_row_id].read(settings_, value);
}

element_settings property_store::snapshot() const {
    const std::scoped_lock lock(mutex_);
    return committed_;
}

void property_store::publish(GObject* owner, const std::string& backend, std::span<const double> frequencies) {
    const std::vector<float> narrowed(frequencies.begin(), frequencies.end());
    std::unique_lock lock(mutex_);
    const bool new_backend = std::exchange(backend_, backend) != backend;
    const bool new_frequencies = std::exchange(frequencies_, narrowed) != narrowed;
    lock.unlock();
    if (new_backend)
        g_object_notify(owner, "active-backend");
    if (new_frequencies)
        g_object_notify(owner, "frequencies");
}

}  // namespace kfft::gst
