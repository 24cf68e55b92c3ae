#include "render/audio/display_stack.hpp"

#include "fft/log.hpp"
#include "options/limits.hpp"
#include "render/chart/views.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <utility>

namespace kfft::render {

display_stack::display_stack(const audio_display::setup& wanted) {
    displays_.push_back(std::make_unique<audio_display>(wanted));
}

void display_stack::reconfigure(const audio_display::setup& wanted) {
    if (wanted.options[opt::view] == shown().view())
        shown().reconfigure(wanted);
    else
        bring_forward(wanted);
    keep_hidden_ones_in_step();
}

void display_stack::bring_forward(const audio_display::setup& wanted) {
    const auto view = wanted.options[opt::view];
    const bool is_worth_keeping = row_of(shown().view()).has_history() && !shown().is_empty();
    const auto hidden = std::find_if(displays_.begin(), displays_.end(),
                                     [view](const auto& display) { return display->view() == view; });
    if (hidden != displays_.end()) {
        (*hidden)->reconfigure(wanted);
        std::rotate(displays_.begin(), hidden, hidden + 1);
        if (!is_worth_keeping)
            displays_.erase(displays_.begin() + 1);
    } else if (is_worth_keeping) {
        displays_.insert(displays_.begin(), std::make_unique<audio_display>(wanted, shown()));
        shown().stop_when(is_unwanted_);
    } else {
        shown().reconfigure(wanted);
    }
}

void display_stack::keep_hidden_ones_in_step() {
    double memory = shown().memory();
    for (auto hidden = displays_.begin() + 1; hidden != displays_.end();) {
        audio_display::setup wanted = (*hidden)->current();
        wanted.input = shown().current().input;
        wanted.channel_names = shown().current().channel_names;
        try {
            (*hidden)->reconfigure(wanted);
            detail::require_memory(memory + (*hidden)->memory(), "keeping it beside the view on show");
            memory += (*hidden++)->memory();
        } catch (const error& refusal) {
            detail::log_line(log_level::info,
                             "dropping the history of view=" + wanted.options.text(opt::view) + ": " + refusal.what());
            hidden = displays_.erase(hidden);
        }
    }
}

void display_stack::stop_when(std::function<bool()> is_unwanted) {
    is_unwanted_ = std::move(is_unwanted);
    for (const auto& display : displays_)
        display->stop_when(is_unwanted_);
}

void display_stack::push(const audio_block& block) {
    for (const auto& display : displays_)
        display->push(block);
}

void display_stack::finish() {
    for (const auto& display : displays_)
        display->finish();
}

void display_stack::add_silence(double seconds) {
    for (const auto& display : displays_)
        display->add_silence(seconds);
}

void display_stack::reset(double start) {
    for (const auto& display : displays_)
        display->reset(start);
}

double display_stack::reach() const {
    double longest = 0;
    for (const auto& display : displays_)
        longest = std::max(longest, display->reach());
    return longest;
}

}  // namespace kfft::render
