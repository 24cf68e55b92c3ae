// Options as people write them: names, values and what is wrong with either.
#include "options/table.hpp"

#include "options/limits.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <unordered_map>

namespace kfft::detail {
namespace {

bool is_same_letter(char given, char known) {
    return given == known || (given == '_' && known == '-');
}

/// Enough of the user's text to recognise it by.
std::string excerpt(std::string_view text) {
    return std::string(text.substr(0, 80));
}

[[noreturn]] void refuse(const option_row& row, std::string_view given) {
    std::string takes = row.type == option_type::flag     ? "true or false"
                        : row.type == option_type::choice ? "one of "
                        : row.type == option_type::count  ? "a whole number"
                                                          : "a number";
    for (const option_choice& choice : row.choices)
        takes.append(&choice == &row.choices.front() ? "" : ", ").append(choice.name);
    throw settings_error(std::string(row.name) + " (" + excerpt(given) + ") must be " + takes);
}

template <class Number>
bool read_all(std::string_view text, Number& value) {
    if (text.starts_with('+'))
        text.remove_prefix(1);
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    return problem == std::errc{} && end == text.data() + text.size();
}

long double read_number(const option_row& row, std::string_view text) {
    if (row.type == option_type::choice) {
        for (std::size_t index = 0; index < row.choices.size(); ++index)
            if (text == row.choices[index].name)
                return index;
        refuse(row, text);
    }
    if (row.type == option_type::flag && (text == "true" || text == "false"))
        return text == "true" ? 1 : 0;
    if (std::uint64_t whole = 0; row.type == option_type::count && read_all(text, whole))
        return whole;
    double number = 0;
    if (!read_all(text, number))
        refuse(row, text);
    return number;
}

bool is_same_name(std::string_view given, std::string_view known) {
    return std::equal(given.begin(), given.end(), known.begin(), known.end(), is_same_letter);
}

std::size_t edit_distance(std::string_view given, std::string_view known) {
    std::vector<std::size_t> costs(known.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : given) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t i = 1; i < costs.size(); ++i) {
            const std::size_t replaced = diagonal + (is_same_letter(letter, known[i - 1]) ? 0 : 1);
            diagonal = costs[i];
            costs[i] = std::min({replaced, costs[i] + 1, costs[i - 1] + 1});
        }
    }
    return costs.back();
}

/// The option for a keyword of librosa or torchaudio whose spelling would lead to another, or else the word itself.
std::string_view in_own_words(std::string_view given) {
    constexpr std::pair<std::string_view, std::string_view> borrowed[] = {
        {"n-fft", "fft-size"}, {"win-length", "window-size"}, {"n-mels", "bands"},  {"n-mfcc", "cepstra"},
        {"fmin", "min-freq"},  {"f-min", "min-freq"},         {"fmax", "max-freq"}, {"f-max", "max-freq"}};
    for (const auto& [theirs, ours] : borrowed)
        if (is_same_name(given, theirs))
            return ours;
    return given;
}

}  // namespace

const option_row& option_named(std::string_view name) {
    // Never destroyed, as the table is not.
    static const auto* const by_name = [] {
        auto* rows = new std::unordered_map<std::string_view, const option_row*>;
        for (const option_row& row : option_table())
            rows->emplace(row.name, &row);
        return rows;
    }();
    if (const auto found = by_name->find(name); found != by_name->end())
        return *found->second;
    for (const option_row& row : option_table())
        if (is_same_name(name, row.name))
            return row;
    const std::string given = excerpt(name);
    std::vector<std::string_view> names(option_table().size());
    std::ranges::transform(option_table(), names.begin(), &option_row::name);
    std::string nearest(nearest_spelling(given, names).name);
    if (given.find('_') != std::string::npos)
        std::ranges::replace(nearest, '-', '_');
    throw settings_error("there is no option \"" + given + "\"; the nearest is " + nearest);
}

option_value parse_option(const option_row& row, std::string_view text) {
    if (row.type == option_type::text)
        return std::string(text);
    option_value value = read_number(row, text);
    check_option(row, value);
    return value;
}

void check_option(const option_row& row, const option_value& value) {
    if (row.type == option_type::text)
        return;
    const long double number = std::get<long double>(value);
    const bool is_inside = number >= row.low && number <= row.high;
    const bool has_range = row.type == option_type::count || row.type == option_type::number;
    if (has_range && !is_inside)
        refuse_range(row.name, static_cast<double>(number), row.low, row.high);
    if (!is_inside || (row.type != option_type::number && number != std::floor(number)))
        refuse(row, number_text(static_cast<double>(number)));
}

std::string option_text(const option_row& row, const option_value& value) {
    if (row.type == option_type::text)
        return std::get<std::string>(value);
    const long double number = std::get<long double>(value);
    if (row.type == option_type::flag)
        return number != 0 ? "true" : "false";
    if (row.type == option_type::count)
        return std::to_string(static_cast<std::uint64_t>(number));
    if (row.type == option_type::choice) {
        check_option(row, value);
        return row.choices[static_cast<std::size_t>(number)].name;
    }
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), static_cast<double>(number)).ptr};
}

}  // namespace kfft::detail

kfft::spelling kfft::nearest_spelling(std::string_view given, std::span<const std::string_view> known) {
    spelling nearest{{}, SIZE_MAX};
    for (const std::string_view name : known)
        if (const std::size_t distance = detail::edit_distance(detail::in_own_words(given), name);
            distance < nearest.distance)
            nearest = {name, distance};
    return nearest;
}
