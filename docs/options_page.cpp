// Prints docs/options.md from the table of options. With `--check FILE`, it fails if that file is out of date.
#include "options/presets.hpp"
#include "options/table.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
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

## Where an option applies

Each option applies to some of these jobs. An element has the properties of its jobs. The command and Python refuse an
option that does not apply, and the C and C++ classes ignore it, so that one set can serve several of them. What a
preset supplies is never refused.

| Job | Element | Command | Python |
|---|---|---|---|
| Audio numbers | `kfftspectrum` | `numbers` | `spectrum`, `features`, `Analyser` |
| Audio pictures | `kfftspectrum` | `draw`, `video`, `live` | `draw` |
| The audio meter | `kfftmeter` | `measure` | `measure` |
| Video numbers | `kfftspectrum` | `numbers` | `spectrum_2d` |
| Video pictures | `kfftspectrum` | `draw`, `video`, `live` | `draw_2d` |
| The video meter | `kfftvideometer` | `measure` | `measure_frames` |
| GL pictures | `kfftglspectrum` | | |
| The audio inverse and the video inverse | `kfftinverse` reads these options from the caps | | `inverse` |
| Convolution | `kfftconvolve` | `filter` | `convolve` |
| Denoising | `kfftdenoise` | `filter` | `denoise` |
| Live denoising | `kfftdenoise` | | |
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
        names += (names.empty() ? "" : "<br>") + code(choice.name) + ": " + choice.help +
                 (choice.jobs == job_set::all ? "" : ", for " + in_words(row.jobs & choice.jobs));
    return names;
}

void write_group(std::ostream& out, std::span<const option_row> rows) {
    const auto users = [&](const option_row& row) { return std::ranges::count(rows, row.jobs, &option_row::jobs); };
    const option_row& usual = *std::ranges::max_element(rows, {}, users);
    out << "\n## " << usual.group << "\n\n"
        << (rows.size() == 1 ? "This applies" : "These apply") << " to " << in_words(usual.jobs)
        << (users(usual) < std::ssize(rows) ? ", unless a row says otherwise" : "")
        << ".\n\n| Option | Default | Values | Meaning |\n|---|---|---|---|\n";
    for (const option_row& row : rows)
        out << "| " << code(row.name) << ((row.traits & animated) != 0 ? " ∿" : "") << " | "
            << code(option_text(row, row.initial)) << " | " << range_of(row) << " | " << row.help
            << (row.jobs == usual.jobs ? "" : " It applies to " + in_words(row.jobs) + ".") << " |\n";
}

std::string page() {
    std::ostringstream out;
    out << introduction;
    for (std::span<const option_row> rest = option_table(); !rest.empty();) {
        const auto size = std::size_t(std::ranges::count(rest, std::string_view(rest[0].group), &option_row::group));
        write_group(out, rest.first(size));
        rest = rest.subspan(size);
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
