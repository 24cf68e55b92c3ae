#include "audio/stft/inverse_transform.hpp"

#include "fft/denormal_guard.hpp"

namespace kfft::detail {

inverse_transform::inverse_transform(std::size_t length, double scale, double edge_scale, const backend_part& chosen,
                                     const warning_list& warnings)
    : length_(length), scale_(static_cast<float>(scale)), edge_scale_(static_cast<float>(edge_scale)),
      bins_(length / 2 + 1), values_(length), reader_(warnings) {
    use_backend(chosen);
}

void inverse_transform::use_backend(const backend_part& chosen) {
    const auto backend = open_provider(chosen.kind, chosen.engine());
    transform_ = backend->make_real_float({1, length_});
    backend_name_ = backend->description();
}

std::span<const float> inverse_transform::run(const std::byte* stored) {
    const denormal_guard guard;
    reader_.read(stored, scale_, {reinterpret_cast<float*>(bins_.data()), 2 * bins_.size()});
    bins_.front() *= edge_scale_;
    if (length_ % 2 == 0)
        bins_.back() *= edge_scale_;
    transform_->inverse(bins_.data(), values_.data());
    return {values_.data(), values_.size()};
}

}  // namespace kfft::detail
