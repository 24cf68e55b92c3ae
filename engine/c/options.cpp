#include "c/handle.hpp"
#include "options/table.hpp"

#include <kfft/option_info.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

using namespace kfft;
using namespace kfft::detail::c;

namespace {

struct options_handle final : handle {
    option_set values;
};

option_info info_of(const char* name) {
    return option_info(required(name, "the name"));
}

const char* name_of(option_type type) {
    switch (type) {
    case option_type::flag: return "flag";
    case option_type::count: return "count";
    case option_type::number: return "number";
    case option_type::choice: return "choice";
    case option_type::text: break;
    }
    return "text";
}

}  // namespace

option_set detail::c::options_of(const kfft_options* options) {
    return options != nullptr ? as<options_handle>(options).values : option_set();
}

kfft_status kfft_options_new(kfft_options** options) {
    return create(options, [] { return std::make_unique<options_handle>(); });
}

kfft_status kfft_options_set(kfft_options* options, const char* name, const char* value) {
    return status_of([&] {
        option_set& values = as<options_handle>(options).values;
        required(name, "the name");
        value != nullptr ? values.set(name, value) : values.unset(name);
    });
}

kfft_status kfft_options_set_number(kfft_options* options, const char* name, double value) {
    return status_of([&] { as<options_handle>(options).values.set(required(name, "the name"), value); });
}

kfft_status kfft_options_get(const kfft_options* options, const char* name, char* value, size_t size) {
    return status_of([&] {
        const std::string text = options_of(options).text(required(name, "the name"));
        if (text.size() >= size)
            throw settings_error("the value of " + std::string(name) + " needs " + std::to_string(text.size() + 1) +
                                 " bytes, but there is room for only " + std::to_string(size));
        std::memcpy(required(value, "the place for the value"), text.c_str(), text.size() + 1);
    });
}

kfft_status kfft_options_require_applicable(const kfft_options* options, const char* job) {
    return status_of([&] {
        const std::string_view name = required(job, "the job");
        const auto found = std::ranges::find(detail::job_table(), name, &detail::job_row::name);
        if (found == detail::job_table().end())
            throw settings_error("there is no job \"" + std::string(name) + "\"; kfft_option_job() gives their names");
        require_applicable(options_of(options), found->job);
    });
}

const char* kfft_option_name(size_t index) {
    return result_of([&] {
        const std::vector<option_info> all = option_info::all();
        return index < all.size() ? all[index].name() : nullptr;
    });
}

const char* kfft_option_help(const char* name) {
    return result_of([&] { return info_of(name).help(); });
}

const char* kfft_option_group(const char* name) {
    return result_of([&] { return info_of(name).group(); });
}

const char* kfft_option_type(const char* name) {
    return result_of([&] { return name_of(info_of(name).type()); });
}

double kfft_option_lowest(const char* name) {
    return result_of([&] { return info_of(name).lowest(); });
}

double kfft_option_highest(const char* name) {
    return result_of([&] { return info_of(name).highest(); });
}

const char* kfft_option_choice(const char* name, size_t index) {
    return result_of([&] {
        const std::vector<const char*> choices = info_of(name).choices();
        return index < choices.size() ? choices[index] : nullptr;
    });
}

const char* kfft_option_job(const char* name, size_t index) {
    return result_of([&]() -> const char* {
        const job_set jobs = info_of(name).jobs();
        for (const detail::job_row& row : detail::job_table())
            if (overlap(row.job, jobs) && index-- == 0)
                return row.name;
        return nullptr;
    });
}
