#include "gst/tool/call/parser.hpp"

#include "gst/tool/files/text.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

namespace kfft::tool {
namespace {

constexpr std::size_t help_column = 30;

/// CLI11 indents each line of a description, but breaks none.
std::string wrapped(std::string text) {
    constexpr std::size_t width = 100 - help_column;
    for (std::size_t line = 0; text.size() - line > width;) {
        const std::size_t gap = text.rfind(' ', line + width);
        if (gap == std::string::npos || gap < line)
            break;
        text[gap] = '\n';
        line = gap + 1;
    }
    return text;
}

/// CLI11 shows how a flag's negation is declared, which is not how it is typed.
std::string help_of(const CLI::App& app) {
    const std::string_view mark = "{false}";
    std::string text = app.help();
    for (std::size_t place = text.find(mark); place != std::string::npos; place = text.find(mark, place))
        text.replace(place, mark.size(), text[place + mark.size()] == ' ' ? mark.size() : 0, ' ');
    return text;
}

CLI::Option* add(CLI::App& app, const flag_row& flag) {
    std::string names = (flag.name == "output" ? "-o,--" : "--") + flag.name;
    const std::string help =
        wrapped(flag.help + (flag.choices.empty() ? "" : " One of " + joined(flag.choices, ", ") + "."));
    if (!flag.value.empty())
        return app.add_option(names, CLI::callback_t(), help)->type_name(flag.value);
    if (flag.is_engine_option)
        names += ",--no-" + flag.name + "{false}";
    return app.add_flag(names, help);
}

}  // namespace

parsed_words parse(const verb_row& row, std::span<const flag_row> flags, std::vector<std::string> words) {
    CLI::App app(row.help, std::string("kfft ") + row.name + " " + row.arguments);
    // Inputs are taken from the extras, since CLI11 would read a positional such as "[a,b]" as a list.
    app.allow_extras();
    app.set_help_flag("-h,--help", "Shows this help.");
    app.get_formatter()->column_width(help_column);
    app.set_help_all_flag("--help-all", "Lists every flag.");
    for (const flag_row& flag : flags)
        add(app, flag)->group(flag.group)->take_last();

    parsed_words parsed;
    try {
        std::reverse(words.begin(), words.end());
        app.parse(words);
    } catch (const CLI::CallForAllHelp&) {
        parsed.help = help_of(app);
        return parsed;
    } catch (const CLI::CallForHelp&) {
        // CLI11 hides a flag that has no group.
        for (const flag_row& flag : flags)
            app.get_option("--" + flag.name)
                ->group(std::ranges::count(row.usual_flags, flag.name) != 0 ? "Usual flags" : "");
        parsed.help = help_of(app);
        return parsed;
    } catch (const CLI::ParseError& problem) {
        throw usage_error(problem.what());
    }
    for (const flag_row& flag : flags)
        if (const CLI::results_t& given = app.get_option("--" + flag.name)->results(); !given.empty())
            parsed.values[flag.name] = given.back();
    parsed.others = app.remaining();
    return parsed;
}

}  // namespace kfft::tool
