#include "gst/gl/shader_backend.hpp"

#include "gst/gl/frame_spectrum.hpp"

#include <kfft/error.hpp>

#include <utility>

namespace kfft::gl {
namespace {

namespace video = detail::video;

class shader_spectrum final : public video::spectrum {
public:
    shader_spectrum(std::shared_ptr<device> gpu, const video::spectrum_setup& setup) : gpu_(std::move(gpu)) {
        run([&] { spectrum_.emplace(*gpu_, setup); });
    }
    ~shader_spectrum() override { close(); }

    void forward(const video::source_frame& frame, float keep) override {
        // GL finishes commands in order, so the newest fence stands for the earlier frames too.
        run([&] { spectrum_->forward(frame, keep, [this] { frame_read_.emplace(*gpu_); }); });
    }

    void prepare_colours(const video::colouring& how) override {
        run([&] { painter_.emplace(*gpu_, *spectrum_, how); });
    }

    void present_colours(video::rows target) override {
        if (target.memory != video::memory_kind::device)
            throw backend_error("the shader FFT draws only to textures; choose another backend");
        run([&] { painter_->paint({static_cast<unsigned>(target.object)}); });
    }

    video::fence submit() override { return ++submitted_; }

    void wait(video::fence) override {
        run([this] {
            if (frame_read_)
                frame_read_->wait();
            frame_read_.reset();
        });
    }

private:
    void run(const std::function<void()>& work) {
        try {
            gpu_->run(work);
        } catch (...) {
            close();
            throw;
        }
    }

    void close() noexcept {
        gpu_->release([this] {
            if (frame_read_)
                frame_read_->wait();
            frame_read_.reset();
            painter_.reset();
            spectrum_.reset();
        });
    }

    std::shared_ptr<device> gpu_;
    std::optional<frame_spectrum> spectrum_;
    std::optional<spectrum_painter> painter_;
    std::optional<gl::fence> frame_read_;
    video::fence submitted_ = 0;
};

class shader_backend final : public video::backend {
public:
    explicit shader_backend(std::shared_ptr<device> gpu) : gpu_(std::move(gpu)) {}

    [[nodiscard]] std::string description() const override { return "gl: " + gpu_->name(); }
    [[nodiscard]] bool is_device() const override { return true; }

    [[nodiscard]] std::unique_ptr<video::spectrum> make_spectrum(const video::spectrum_setup& setup) const override {
        return std::make_unique<shader_spectrum>(gpu_, setup);
    }
    [[nodiscard]] std::unique_ptr<video::memory_block> allocate(video::memory_kind, std::size_t) const override {
        return nullptr;
    }

private:
    std::shared_ptr<device> gpu_;
};

}  // namespace

std::shared_ptr<const video::backend> make_shader_backend(std::shared_ptr<device> gpu) {
    return std::make_shared<shader_backend>(std::move(gpu));
}

}  // namespace kfft::gl
