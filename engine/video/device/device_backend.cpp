#include "video/device/device_backend.hpp"

#include "fft/device/drivers.hpp"
#include "video/device/device_spectrum.hpp"

#include <kfft/error.hpp>

namespace kfft::detail::video {
namespace {

class pinned_block final : public memory_block {
public:
    explicit pinned_block(std::unique_ptr<gpu::pinned_memory> memory) : memory_(std::move(memory)) {}

    [[nodiscard]] rows as_rows(std::ptrdiff_t stride) const override { return rows::on_host(memory_->data(), stride); }

private:
    std::unique_ptr<gpu::pinned_memory> memory_;
};

class device_block final : public memory_block {
public:
    device_block(std::shared_ptr<gpu::device> owner, std::size_t bytes)
        : owner_(std::move(owner)), memory_(owner_->allocate(bytes)) {}

    [[nodiscard]] rows as_rows(std::ptrdiff_t stride) const override {
        if (owner_->limits().has_addresses)
            return {memory_kind::device, memory_->handle(), stride};
        return {memory_kind::device, 0, stride, memory_->handle()};
    }

private:
    std::shared_ptr<gpu::device> owner_;
    std::unique_ptr<gpu::buffer> memory_;
};

class device_backend final : public backend {
public:
    explicit device_backend(std::shared_ptr<gpu::plan_context> context) : context_(std::move(context)) {}

    [[nodiscard]] std::string description() const override { return context_->owner->description(); }
    [[nodiscard]] bool is_device() const override { return true; }

    [[nodiscard]] std::unique_ptr<spectrum> make_spectrum(const spectrum_setup& setup) const override {
        return make_device_spectrum(context_, setup);
    }

    [[nodiscard]] std::unique_ptr<memory_block> allocate(memory_kind kind, std::size_t bytes) const override {
        if (kind == memory_kind::host) {
            auto pinned = context_->owner->allocate_pinned(bytes);
            return pinned ? std::make_unique<pinned_block>(std::move(pinned)) : nullptr;
        }
        try {
            return std::make_unique<device_block>(context_->owner, std::max<std::size_t>(bytes, 1));
        } catch (const backend_error&) {
            return nullptr;
        }
    }

private:
    std::shared_ptr<gpu::plan_context> context_;
};

std::shared_ptr<const backend> backend_for(const std::shared_ptr<gpu::device>& opened) {
    return opened ? make_device_backend(opened, gpu::tuning::suited_to(opened->limits())) : nullptr;
}

}  // namespace

std::shared_ptr<const backend> make_device_backend(std::shared_ptr<gpu::device> opened, const gpu::tuning& tuned) {
    return std::make_shared<device_backend>(std::make_shared<gpu::plan_context>(std::move(opened), tuned));
}

std::shared_ptr<const backend> open_device_backend(backend_kind kind, const engine_options& options) {
    return backend_for(gpu::open_device(kind, options.device));
}

std::shared_ptr<const backend> next_accelerator_backend(const std::string& name_part, std::vector<std::string>& tried) {
    return backend_for(gpu::open_next_accelerator(name_part, tried));
}

std::shared_ptr<const backend> adopt_cuda_context(void* context, std::shared_ptr<void> owner) {
    return backend_for(gpu::adopt_cuda_context(context, std::move(owner)));
}

}  // namespace kfft::detail::video
