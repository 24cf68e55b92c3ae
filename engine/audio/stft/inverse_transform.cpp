#include "audio/stft/inverse_transform.hpp"

#include "fft/denormal_guard.hpp"

#include <algorithm>
#include <bit>

namespace kfft::detail {

inverse_transform::inverse_transform(std::size_t length, double scale, double edge_scale, const backend_part& chosen,
                                     const warning_list& warnings)
    : length_(length), scale_(static_cast<float>(scale)), edge_scale_(static_cast<float>(edge_scale)),
      reader_(warnings) {
    use_backend(chosen);
}

void inverse_transform::use_backend(const backend_part& chosen) {
    auto backend = open_provider(chosen.kind, chosen.engine());
    const std::size_t rows = backend->bytes_at_once() != 0 ? rows_per_trip(length_) : 1;
    std::vector<std::unique_ptr<real_transform<float>>> transforms(std::bit_width(rows));
    transforms.front() = backend->make_real_float({1, length_});
    bins_.resize(std::max(bins_.size(), rows * (length_ / 2 + 1)));
    backend_name_ = backend->description();
    backend_ = std::move(backend);
    transforms_ = std::move(transforms);
}

void inverse_transform::run(const std::byte* stored, std::size_t rows, float* values) {
    const denormal_guard guard;
    const std::size_t bin_count = length_ / 2 + 1;
    while (rows != 0) {
        const std::size_t count = std::bit_floor(std::min(rows, best_count()));
        auto& transform = transforms_[std::countr_zero(count)];
        if (!transform)
            transform = backend_->make_real_float({1, length_, count});
        reader_.read(stored, scale_, {reinterpret_cast<float*>(bins_.data()), 2 * count * bin_count});
        for (std::size_t row = 0; row < count; ++row) {
            bins_[row * bin_count] *= edge_scale_;
            if (length_ % 2 == 0)
                bins_[(row + 1) * bin_count - 1] *= edge_scale_;
        }
        transform->inverse(bins_.data(), values);
        stored += count * stored_size();
        values += count * length_;
        rows -= count;
    }
}

}  // namespace kfft::detail
