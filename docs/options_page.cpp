// Prints docs/options.md from the table of options. With `--check FILE`, it fails if that file is out of date.
#include "options/presets.hpp"
#include "options/table.hpp"

#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace {

using namespace kfft;
using namespace kfft::detail;

constexpr const char* introduction = R"(# Options

<!-- Made from engine/options/table.cpp: build/tests/options/options-page > docs/options.md -->

Every option has one name and one meaning, whether you set it as a property of an element or by name in a program. An
option that you do not set takes its [preset's](#presets) value, or else the default.

A property can change while a pipeline plays, from any thread, and applies from the next buffer. Set properties that
depend on each other, such as `fft-size` and `window-size`, in one `g_object_set()`. Those marked ∿ can also follow a
`GstControlSource`.
)";

constexpr const char* read_only = R"(
## Read-only properties

| Property | Meaning |
|---|---|
| `active-backend` | The backend and the device in use. |
| `frequencies` | The centre of each audio bin or band in Hz, as a `GBytes` of float32. It is filled at negotiation. |
)";

std::string code(const std::string& text) {
    return text.empty() ? "empty" : "`" + text + "`";
}

std::string range_of(const option_row& row) {
    if (row.type == option_type::text)
        return "any text";
    if (row.type == option_type::flag)
        return "`true`, `false`";
    if (row.type != option_type::choice)
        return option_text(row, static_cast<long double>(row.low)) + " to " +
               option_text(row, static_cast<long double>(row.high));
    std::string names;
    for (const option_choice& choice : row.choices)
        names += (names.empty() ? "" : "<br>") + code(choice.name) + ": " + choice.help;
    return names;
}

std::string page() {
    std::map<option_group, std::vector<const option_row*>> groups;
    for (const option_row& row : option_table())
        groups[row.group].push_back(&row);

    std::ostringstream out;
    out << introduction;
    for (const auto& [group, rows] : groups) {
        out << "\n## " << row_of(group).title << "\n\n"
            << row_of(group).help << "\n\n| Option | Default | Values | Meaning |\n|---|---|---|---|\n";
        for (const option_row* row : rows)
            out << "| " << code(row->name) << ((row->traits & animated) != 0 ? " ∿" : "") << " | "
                << code(option_text(*row, row->initial)) << " | " << range_of(*row) << " | " << row->help << " |\n";
    }
    out << read_only
        << "\n## Presets\n\nA preset is only these values. [Model features](features.md) says what each is "
        << "for.\n\n| Preset | Sets |\n|---|---|\n";
    for (const preset_row& preset : presets().subspan(1))
        out << "| " << code(preset.name) << " | " << code(std::string(preset.options)) << " |\n";
    return out.str();
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 3) {
        std::cout << page();
        return 0;
    }
    std::ostringstream stored;
    stored << std::ifstream(arguments[2]).rdbuf();
    if (stored.str() == page())
        return 0;
    std::cerr << "The page is out of date. Run: " << arguments[0] << " > " << arguments[2] << "\n";
    return 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << "\n";
    return 1;
}
