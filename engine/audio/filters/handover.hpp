#pragma once

#include <atomic>
#include <memory>
#include <utility>

namespace kfft::detail {

/// Passes objects from any thread to one that may neither lock, allocate nor free, and takes back those that it is done
/// with. They are freed at the next offer.
template <class Item>
class handover {
public:
    struct parcel : Item {
        using Item::Item;
        std::unique_ptr<parcel> next_spent;
    };
    using pointer = std::unique_ptr<parcel>;

    handover() = default;
    handover(const handover&) = delete;
    handover& operator=(const handover&) = delete;
    ~handover() { offer(nullptr); }

    /// Replaces one that has not been taken.
    void offer(pointer item) {
        const pointer passed_over(offered_.exchange(item.release()));
        const pointer spent(spent_.exchange(nullptr));
    }

    [[nodiscard]] bool has_offer() const { return offered_.load() != nullptr; }
    /// Null if there is none.
    [[nodiscard]] pointer take() { return pointer(has_offer() ? offered_.exchange(nullptr) : nullptr); }

    void give_back(pointer item) {
        if (!item)
            return;
        // Other threads only ever empty the list.
        item->next_spent.reset(spent_.exchange(nullptr));
        spent_.store(item.release());
    }

private:
    std::atomic<parcel*> offered_ = nullptr;
    std::atomic<parcel*> spent_ = nullptr;
};

}  // namespace kfft::detail
