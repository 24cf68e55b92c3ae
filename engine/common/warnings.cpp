#include <kfft/warnings.hpp>

#include <algorithm>
#include <mutex>
#include <set>
#include <vector>

namespace kfft {

struct warning_list::state {
    std::mutex lock;
    std::vector<std::string> waiting;
    std::set<std::string> given_once;
};

warning_list::warning_list() : state_(std::make_shared<state>()) {}
warning_list::warning_list(const warning_list&) = default;
warning_list& warning_list::operator=(const warning_list&) = default;
warning_list::~warning_list() = default;

void warning_list::add(const std::string& text) const {
    const std::scoped_lock held(state_->lock);
    if (std::ranges::find(state_->waiting, text) == state_->waiting.end())
        state_->waiting.push_back(text);
}

void warning_list::add_once(const std::string& text) const {
    const std::scoped_lock held(state_->lock);
    if (state_->given_once.insert(text).second)
        state_->waiting.push_back(text);
}

std::optional<std::string> warning_list::take() const {
    const std::scoped_lock held(state_->lock);
    if (state_->waiting.empty())
        return std::nullopt;
    std::string oldest = std::move(state_->waiting.front());
    state_->waiting.erase(state_->waiting.begin());
    return oldest;
}

}  // namespace kfft
