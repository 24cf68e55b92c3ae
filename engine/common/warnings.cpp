#include <kfft/warnings.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <set>
#include <vector>

namespace kfft {

struct warning_list::state {
    std::mutex lock;
    std::vector<std::string> waiting;
    std::set<std::string> given_once;
    std::array<std::atomic<const char*>, 4> literals{};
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

void warning_list::add_literal(const char* text) const noexcept {
    for (std::atomic<const char*>& slot : state_->literals)
        if (const char* found = nullptr; slot.compare_exchange_strong(found, text) || found == text)
            return;
}

std::optional<std::string> warning_list::take() const {
    for (std::atomic<const char*>& slot : state_->literals)
        if (const char* text = slot.load() != nullptr ? slot.exchange(nullptr) : nullptr)
            add(text);
    const std::scoped_lock held(state_->lock);
    if (state_->waiting.empty())
        return std::nullopt;
    std::string oldest = std::move(state_->waiting.front());
    state_->waiting.erase(state_->waiting.begin());
    return oldest;
}

}  // namespace kfft
