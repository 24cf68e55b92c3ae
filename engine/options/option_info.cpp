#include <kfft/option_info.hpp>

#include "options/table.hpp"

#include <kfft/error.hpp>

namespace kfft {

using detail::option_choice;
using detail::option_row;

namespace {

const option_choice& choice_of(const option_row& row, const detail::option_value& value) {
    detail::check_option(row, value);
    return row.choices.at(static_cast<std::size_t>(std::get<long double>(value)));
}

job_set jobs_with(const option_row& row, const detail::option_value& value) {
    return row.type == option_type::choice ? row.jobs & choice_of(row, value).jobs : row.jobs;
}

}  // namespace

std::string in_words(job_set jobs, std::string_view conjunction) {
    std::string words;
    std::size_t last_comma = std::string::npos;
    for (const detail::job_row& row : detail::job_table())
        if (overlap(row.job, jobs)) {
            last_comma = words.empty() ? std::string::npos : words.size();
            words.append(words.empty() ? "" : ", ").append(row.words);
        }
    return last_comma == std::string::npos ? words : words.replace(last_comma, 1, std::string(" ").append(conjunction));
}

void require_applicable(const option_set& options, job_set jobs) {
    for (const auto& [row, value] : detail::option_access::own_values(options)) {
        if (overlap(jobs_with(*row, value), jobs))
            continue;
        const bool is_the_choice = overlap(row->jobs, jobs);
        throw settings_error(row->name + (is_the_choice ? "=" + option_text(*row, value) : "") + " does not apply to " +
                             in_words(jobs, "or") + "; it applies to " +
                             in_words(is_the_choice ? jobs_with(*row, value) : row->jobs));
    }
}

option_info::option_info(std::string_view name) : row_(&detail::option_named(name)) {}

std::vector<option_info> option_info::all(job_set jobs) {
    std::vector<option_info> infos;
    for (const option_row& row : detail::option_table())
        if (overlap(row.jobs, jobs))
            infos.push_back(option_info(&row));
    return infos;
}

const char* option_info::name() const {
    return row_->name;
}

const char* option_info::title() const {
    return row_->title;
}

const char* option_info::help() const {
    return row_->help;
}

const char* option_info::group() const {
    return row_->group;
}

option_type option_info::type() const {
    return row_->type;
}

double option_info::lowest() const {
    return row_->low;
}

double option_info::highest() const {
    return row_->high;
}

std::vector<const char*> option_info::choices(job_set jobs) const {
    std::vector<const char*> names;
    for (const option_choice& choice : row_->choices)
        if (overlap(row_->jobs & choice.jobs, jobs))
            names.push_back(choice.name);
    return names;
}

const char* option_info::help_of_choice(std::string_view choice) const {
    if (row_->type != option_type::choice)
        throw settings_error(std::string(row_->name) + " has no choices");
    return choice_of(*row_, parse_option(*row_, choice)).help;
}

job_set option_info::jobs() const {
    return row_->jobs;
}

job_set option_info::jobs(const option_set& options) const {
    return jobs_with(*row_, detail::option_access::get(options, *row_));
}

bool option_info::is_animated() const {
    return (row_->traits & detail::animated) != 0;
}

bool option_info::is_in_caps() const {
    return (row_->traits & detail::in_caps) != 0;
}

bool option_info::is_refused_late() const {
    return (row_->traits & detail::refused_late) != 0;
}

void option_info::set_unchecked(option_set& options, double number) const {
    if (row_->type == option_type::text)
        throw settings_error(std::string(row_->name) + " is text, not a number");
    detail::option_access::put(options, *row_, static_cast<long double>(number));
}

}  // namespace kfft
