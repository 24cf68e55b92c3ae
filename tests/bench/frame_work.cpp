// One video frame's work on a GPU, for counting where there is no GPU to time it on.
//   kfft-frame-work decibels WIDTH HEIGHT         takes a grey frame to decibels on OpenCL, for Oclgrind to count
//   kfft-frame-work picture WIDTH HEIGHT FOLDER   names the launches for the default picture of an NV12 frame that
//                                                 stays on an NVIDIA card, and writes their PTX to the folder
#include "fft/device/cuda_compiler.hpp"
#include "fft/device/drivers.hpp"
#include "fft/device/kernel_set.hpp"
#include "fft/device/kernel_text.hpp"
#include "render/video/video_view.hpp"
#include "video/device/device_backend.hpp"
#include "video/stream_setup.hpp"

#include <kfft/picture.hpp>

#include <fstream>
#include <iostream>
#include <random>

namespace {

using namespace kfft;
using namespace kfft::detail;

/// Has an H200's limits. It writes down what it is asked to build and to run, and runs nothing.
class recording_device final : public gpu::device {
public:
    explicit recording_device(std::string folder)
        : device("cuda: none", {1024, 48 << 10, SIZE_MAX, true, true}), folder_(std::move(folder)) {}

    std::unique_ptr<gpu::pinned_memory> allocate_pinned(std::size_t) override { return nullptr; }
    std::unique_ptr<gpu::queue> make_queue() override { return std::make_unique<recording_queue>(record); }

    std::vector<std::string> record;

private:
    struct named_kernel final : gpu::kernel {
        std::string name;
    };

    struct any_program final : gpu::program {
        [[nodiscard]] std::unique_ptr<gpu::kernel> find(const char* name) const override {
            auto found = std::make_unique<named_kernel>();
            found->name = name;
            found->largest_group = 1024;
            return found;
        }
    };

    struct recording_queue final : gpu::queue {
        explicit recording_queue(std::vector<std::string>& into) : record(into) {}

        void upload(const gpu::transfer&) override { record.emplace_back("upload"); }
        void download(const gpu::transfer&) override { record.emplace_back("download"); }
        void copy(const gpu::transfer&) override { record.emplace_back("copy"); }
        void start(gpu::kernel& code, gpu::launch_shape, std::span<const std::byte>,
                   std::span<const gpu::buffer* const>) override {
            record.push_back(static_cast<named_kernel&>(code).name);
        }
        std::unique_ptr<gpu::fence> make_fence() override { return std::make_unique<gpu::fence>(); }
        void mark(gpu::fence&) override {}
        void host_awaits(gpu::fence&) override {}
        void finish() override {}
        void drain() noexcept override {}

        std::vector<std::string>& record;
    };

    std::unique_ptr<gpu::program> build(std::string_view text, const std::vector<std::string>& options) override {
        // No GPU has compute capability 9.1, so NVRTC gives PTX for 9.0.
        constexpr gpu::cuda_target target{20000, 91};
        const auto compiler = gpu::cuda_compiler::find(target);
        if (!compiler)
            throw error("NVRTC is not installed");
        std::ofstream(folder_ + "/" + std::to_string(++builds_) + ".ptx")
            << compiler->compile(std::string(gpu::kernel_text::cuda_prelude).append(text), options).c_str();
        return std::make_unique<any_program>();
    }

    std::unique_ptr<gpu::buffer> make_buffer(std::size_t, const void*) override {
        return std::make_unique<gpu::buffer>(1 << 20);
    }

    std::string folder_;
    int builds_ = 0;
};

/// A plan's trial would be counted too, so there is none.
video::stream_setup setup_on(const std::shared_ptr<gpu::device>& device, const video_format& format) {
    gpu::tuning tuned = gpu::tuning::suited_to(device->limits());
    tuned.tries_plans = false;
    return {video::settings::of(option_set()), format, {}, video::make_device_backend(device, tuned), false};
}

void run_to_decibels(std::size_t width, std::size_t height) {
    const video_format grey{width, height};
    video::custom_stream frames(setup_on(gpu::open_device(backend_kind::opencl, ""), grey),
                                std::make_unique<video::numbers_readout>(unit::db, grey));
    std::vector<unsigned char> pixels(width * height);
    std::ranges::generate(pixels, std::mt19937(1));
    std::vector<float> levels(pixels.size());
    frames.send_rows({video::rows::on_host(pixels.data(), width)}, video::rows::on_host(levels.data(), 4 * width), 0);
    frames.receive();
}

void list_picture_work(std::size_t width, std::size_t height, const std::string& folder) {
    const video_format nv12{width, height, 1, false, 1, {{{.weight = 1.0F / 219}}}, 16.0F / 219};
    const auto device = std::make_shared<recording_device>(folder);
    const auto setup = setup_on(device, nv12);
    video::custom_stream frames(
        setup, render::make_video_view({setup.settings, {}, nv12, render::picture_facts::of({width, height}).format}));
    device->record.clear();
    const auto on_card = [](std::size_t stride) {
        return video::rows{video::memory_kind::device, 1 << 20, static_cast<std::ptrdiff_t>(stride)};
    };
    frames.send_rows({on_card(width)}, on_card(4 * width), 0);
    frames.receive();
    for (const std::string& step : device->record)
        std::cout << step << '\n';
}

}  // namespace

int main(int count, char** values) {
    try {
        const std::vector<std::string> words(values + 1, values + count);
        if (words.size() == 3 && words[0] == "decibels")
            run_to_decibels(std::stoul(words[1]), std::stoul(words[2]));
        else if (words.size() == 4 && words[0] == "picture")
            list_picture_work(std::stoul(words[1]), std::stoul(words[2]), words[3]);
        else
            throw error("usage: kfft-frame-work decibels WIDTH HEIGHT, or kfft-frame-work picture WIDTH HEIGHT FOLDER");
    } catch (const std::exception& reason) {
        std::cerr << reason.what() << '\n';
        return 1;
    }
}
