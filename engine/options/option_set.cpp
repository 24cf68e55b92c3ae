#include <kfft/option_set.hpp>

#include "options/limits.hpp"
#include "options/presets.hpp"
#include "options/table.hpp"

#include <kfft/error.hpp>

#include <algorithm>

namespace kfft {

using detail::option_access;
using detail::option_named;
using detail::option_row;
using detail::value_map;

namespace {

const option_row& preset_option() {
    static const option_row& row = option_named(opt::preset);
    return row;
}

std::size_t index_of(const detail::option_value& choice) {
    return static_cast<std::size_t>(std::get<long double>(choice));
}

std::vector<value_map> read_presets() {
    std::vector<value_map> all;
    for (const detail::preset_row& preset : detail::presets()) {
        value_map values;
        for (std::string_view rest = preset.options; !rest.empty();) {
            const std::string_view word = rest.substr(0, rest.find(' '));
            rest.remove_prefix(std::min(rest.size(), word.size() + 1));
            const option_row& row = option_named(word.substr(0, word.find('=')));
            detail::option_value value = parse_option(row, word.substr(word.find('=') + 1));
            if (&row == &preset_option())
                values = all.at(index_of(value));
            else
                values[&row] = std::move(value);
        }
        all.push_back(std::move(values));
    }
    return all;
}

}  // namespace

struct option_set::state {
    value_map values;
};

const detail::option_value& option_access::get(const option_set& options, const option_row& row) {
    const value_map& values = options.state_->values;
    if (const auto own = values.find(&row); own != values.end())
        return own->second;
    if (const auto preset = values.find(&preset_option()); preset != values.end()) {
        static const auto* const presets = new std::vector(read_presets());
        const value_map& supplied = presets->at(index_of(preset->second));
        if (const auto found = supplied.find(&row); found != supplied.end())
            return found->second;
    }
    return row.initial;
}

const value_map& option_access::own_values(const option_set& options) {
    return options.state_->values;
}

void option_access::put(option_set& options, const option_row& row, option_value value) {
    auto changed = std::make_shared<option_set::state>(*options.state_);
    changed->values[&row] = std::move(value);
    options.state_ = std::move(changed);
}

option_set::option_set() : state_(std::make_shared<state>()) {}

option_set::option_set(std::initializer_list<entry> entries) : option_set() {
    for (const entry& each : entries)
        each.number ? set(each.name, *each.number) : set(each.name, each.text);
}

option_set::option_set(const option_set&) = default;
option_set& option_set::operator=(const option_set&) = default;
option_set::~option_set() = default;

option_set& option_set::set(std::string_view name, std::string_view text) {
    const option_row& row = option_named(name);
    option_access::put(*this, row, parse_option(row, text));
    return *this;
}

option_set& option_set::set(std::string_view name, double number) {
    const option_row& row = option_named(name);
    if (row.type == option_type::text || row.type == option_type::choice)
        return set(name, detail::number_text(number));
    const detail::option_value value = static_cast<long double>(number);
    check_option(row, value);
    option_access::put(*this, row, value);
    return *this;
}

const char* option_set::choice_name(std::string_view option, int place) {
    const option_row& row = option_named(option);
    check_option(row, static_cast<long double>(place));
    return row.choices[static_cast<std::size_t>(place)].name;
}

option_set& option_set::unset(std::string_view name) {
    auto changed = std::make_shared<state>(*state_);
    changed->values.erase(&option_named(name));
    state_ = std::move(changed);
    return *this;
}

bool option_set::is_set(std::string_view name) const {
    return state_->values.contains(&option_named(name));
}

std::string option_set::text(std::string_view name) const {
    const option_row& row = option_named(name);
    return option_text(row, option_access::get(*this, row));
}

double option_set::number(std::string_view name) const {
    const option_row& row = option_named(name);
    if (row.type == option_type::text)
        throw settings_error(std::string(row.name) + " is text, not a number");
    return static_cast<double>(std::get<long double>(option_access::get(*this, row)));
}

double option_set::checked_number(std::string_view name) const {
    const option_row& row = option_named(name);
    const detail::option_value& value = option_access::get(*this, row);
    check_option(row, value);
    return static_cast<double>(std::get<long double>(value));
}

bool option_set::operator==(const option_set& other) const {
    return state_ == other.state_ || state_->values == other.state_->values;
}

}  // namespace kfft
