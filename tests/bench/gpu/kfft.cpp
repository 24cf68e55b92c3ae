#include "bench/gpu/entrants.hpp"
#include "fft/device/drivers.hpp"
#include "fft/device/fused_plan.hpp"
#include "render/video/video_view.hpp"
#include "video/device/device_backend.hpp"
#include "video/stream_setup.hpp"

#include <kfft/engine.hpp>
#include <kfft/video_painter.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <random>

namespace kfft::bench {
namespace {

namespace gpu = detail::gpu;
namespace video = detail::video;

void require_near(const std::string& who, std::span<const float> found, std::span<const float> expected,
                  double (*linear)(double)) {
    double wrong = 0;
    double whole = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        wrong += std::pow(linear(found[i]) - linear(expected[i]), 2);
        whole += std::pow(linear(expected[i]), 2);
    }
    if (!(wrong <= 1e-8 * whole))
        throw std::runtime_error(who + " computed another answer: its relative error is " +
                                 std::to_string(std::sqrt(wrong / whole)));
}

/// Lets a race give an analysis's spectrum many frames before one fence, as the rival's stream is given them.
class tapped_readout final : public video::readout {
public:
    explicit tapped_readout(std::unique_ptr<video::readout> inner) : inner_(std::move(inner)) {}

    [[nodiscard]] video::result_shape shape() const override { return inner_->shape(); }
    void prepare(const video::workplace& place) override {
        spectrum = &place.spectrum;
        inner_->prepare(place);
    }
    void start(video::spectrum& frame, video::rows target, unsigned slot) override {
        inner_->start(frame, target, slot);
    }

    video::spectrum* spectrum = nullptr;

private:
    std::unique_ptr<video::readout> inner_;
};

/// A frame and a result that both stay on the device, with the default options.
class resident_job {
public:
    resident_job(backend_kind kind, const test_frame& frame, const video_format& format,
                 std::unique_ptr<video::readout> result)
        : backend_(video::open_device_backend(kind, {})), shape_(result->shape()),
          source_(allocate(frame.pixels.size())), target_(allocate(shape_.rows * shape_.row_bytes)),
          width_(static_cast<std::ptrdiff_t>(format.width)), tap_(new tapped_readout(std::move(result))),
          stream_({.format = format, .given_backend = backend_, .may_fall_back = false},
                  std::unique_ptr<video::readout>(tap_)) {
        tap_->spectrum->copy(video::rows::on_host(frame.pixels.data(), width_), source_->as_rows(width_), format.width,
                             format.height);
        run(1);
    }

    void run(std::size_t times) {
        for (; times > 0; --times) {
            tap_->spectrum->forward({source_->as_rows(width_)}, 0);
            tap_->start(*tap_->spectrum, target(), 0);
        }
        tap_->spectrum->wait(tap_->spectrum->submit());
    }

    template <class Value>
    std::vector<Value> result() {
        std::vector<Value> values(shape_.rows * shape_.row_bytes / sizeof(Value));
        tap_->spectrum->copy(target(), video::rows::on_host(values.data(), target().stride), shape_.row_bytes,
                             shape_.rows);
        run(0);
        return values;
    }

private:
    [[nodiscard]] std::unique_ptr<video::memory_block> allocate(std::size_t bytes) const {
        auto block = backend_->allocate(video::memory_kind::device, bytes);
        if (!block)
            throw backend_error("the device has no memory for a frame");
        return block;
    }
    [[nodiscard]] video::rows target() const { return target_->as_rows(static_cast<std::ptrdiff_t>(shape_.row_bytes)); }

    std::shared_ptr<const video::backend> backend_;
    video::result_shape shape_;
    std::unique_ptr<video::memory_block> source_;
    std::unique_ptr<video::memory_block> target_;
    std::ptrdiff_t width_;
    /// The stream owns it.
    tapped_readout* tap_;
    video::custom_stream stream_;
};

template <class Job>
entrant entrant_of(std::shared_ptr<Job> job) {
    return [job](std::size_t times) { job->run(times); };
}

}  // namespace

test_frame::test_frame(std::size_t width, std::size_t height)
    : format{width, height}, pixels(width * height), decibels(pixels.size()), bins(2 * height * (width / 2 + 1)) {
    std::generate(pixels.begin(), pixels.end(), [noise = std::mt19937()]() mutable { return std::uint8_t(noise()); });
    video_numbers({{"backend", "software"}}, format).process({{{{pixels.data(), width}}}}, {decibels.data()});

    for (const std::uint8_t pixel : pixels)
        samples.push_back(static_cast<float>(pixel) - 127.5F);
    std::vector<std::complex<float>> plane(samples.begin(), samples.end());
    engine<std::complex<float>>().transform_2d({plane, height, width});
    const std::size_t columns = width / 2 + 1;
    for (std::size_t y = 0; y < height; ++y)
        std::memcpy(&bins[2 * y * columns], &plane[y * width], columns * sizeof plane[0]);
}

void test_frame::require_decibels(const std::string& who, std::span<const float> found) const {
    require_near(who, found, decibels, [](double level) { return std::pow(10, level / 20); });
}

void test_frame::require_bins(const std::string& who, std::span<const float> found) const {
    require_near(who, found, bins, [](double value) { return value; });
}

entrant resident_decibels(backend_kind kind, const test_frame& frame) {
    const auto job = std::make_shared<resident_job>(kind, frame, frame.format,
                                                    std::make_unique<video::numbers_readout>(unit::db, frame.format));
    frame.require_decibels("kfft", job->result<float>());
    return entrant_of(job);
}

entrant resident_picture(backend_kind kind, const test_frame& frame) {
    video_format nv12 = frame.format;
    nv12.components[0].weight = 1.0F / 219;
    nv12.black = 16.0F / 219;
    const auto job = std::make_shared<resident_job>(kind, frame, nv12,
                                                    render::make_video_view({{}, {}, nv12, {nv12.width, nv12.height}}));

    const std::vector<std::uint32_t> found = job->result<std::uint32_t>();
    std::vector<std::uint32_t> expected(found.size());
    video_painter({{"backend", "software"}}, nv12, {nv12.width, nv12.height, pixel_order::bgra})
        .paint({{{{frame.pixels.data(), nv12.width}}}}, {expected.data(), nv12.width});
    // A level that lies between two colours may round either way.
    std::size_t different = 0;
    for (std::size_t i = 0; i < found.size(); ++i)
        different += found[i] != expected[i];
    if (different > found.size() / 100)
        throw std::runtime_error("kfft drew another picture than the CPU, in " + std::to_string(different) + " pixels");
    return entrant_of(job);
}

entrant resident_transform(backend_kind kind, const test_frame& frame) {
    struct job {
        job(const std::shared_ptr<gpu::device>& device, const test_frame& frame)
            : context(device, gpu::tuning::suited_to(device->limits())),
              plan(gpu::fused_real_plan::make(context, {frame.format.height, frame.format.width})),
              samples(device->allocate(frame.samples.size() * sizeof(float), frame.samples.data())),
              bins(device->allocate(frame.bins.size() * sizeof(float))), work(device->make_queue()) {
            if (!plan)
                throw backend_error("this device has no fused kernels for the size");
        }

        void run(std::size_t times) const {
            for (; times > 0; --times)
                plan->enqueue(*work, *samples, *bins);
            work->finish();
        }

        gpu::plan_context context;
        std::unique_ptr<gpu::fused_real_plan> plan;
        std::unique_ptr<gpu::buffer> samples;
        std::unique_ptr<gpu::buffer> bins;
        std::unique_ptr<gpu::queue> work;
    };
    const auto device = gpu::open_device(kind, "");
    if (device->limits().simd_floats != 0)
        return nullptr;
    const auto made = std::make_shared<job>(device, frame);
    made->run(1);
    frame.require_bins("kfft", read_back<float>(*made->context.owner, *made->bins, frame.bins.size()));
    return entrant_of(made);
}

entrant host_to_host(backend_kind kind, const test_frame& frame) {
    static constexpr std::size_t in_flight = 3;
    struct job {
        job(backend_kind kind, const test_frame& frame)
            : width(frame.format.width),
              stream({{opt::backend, kind}, {"frames-in-flight", double{in_flight}}}, frame.format) {
            for (std::size_t slot = 0; slot < in_flight; ++slot) {
                sources[slot] = stream.pinned_memory()(frame.pixels.size());
                targets[slot] = stream.pinned_memory()(frame.decibels.size() * sizeof(float));
                if (!sources[slot] || !targets[slot])
                    throw backend_error("the driver gives no pinned memory");
                std::memcpy(sources[slot].get(), frame.pixels.data(), frame.pixels.size());
            }
        }

        void run(std::size_t times) {
            for (std::size_t i = 0; i < times; ++i) {
                stream.send({{{{sources[i % in_flight].get(), width}}}}, {targets[i % in_flight].get()});
                if (stream.pending() > stream.delay())
                    stream.receive();
            }
            while (stream.pending() > 0)
                stream.receive();
        }

        std::size_t width;
        std::array<std::shared_ptr<void>, in_flight> sources;
        std::array<std::shared_ptr<void>, in_flight> targets;
        video_numbers stream;
    };
    const auto made = std::make_shared<job>(kind, frame);
    made->run(in_flight);
    for (const std::shared_ptr<void>& target : made->targets)
        frame.require_decibels("kfft", {static_cast<const float*>(target.get()), frame.decibels.size()});
    return entrant_of(made);
}

entrant pinned_readback(backend_kind kind, const test_frame& frame) {
    struct job {
        job(std::shared_ptr<gpu::device> opened, std::size_t size)
            : device(std::move(opened)), bytes(size), source(device->allocate(bytes)),
              target(device->allocate_pinned(bytes)), work(device->make_queue()) {
            if (!target)
                throw backend_error("the driver gives no pinned memory");
        }

        void run(std::size_t times) const {
            for (; times > 0; --times)
                work->download({{source.get()}, gpu::location::on_host(target->data()), bytes});
            work->finish();
        }

        std::shared_ptr<gpu::device> device;
        std::size_t bytes;
        std::unique_ptr<gpu::buffer> source;
        std::unique_ptr<gpu::pinned_memory> target;
        std::unique_ptr<gpu::queue> work;
    };
    return entrant_of(std::make_shared<job>(gpu::open_device(kind, ""), frame.decibels.size() * sizeof(float)));
}

}  // namespace kfft::bench
