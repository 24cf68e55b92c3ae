#include "video/frame_analyser.hpp"

#include "common/smoother.hpp"
#include "common/windows.hpp"
#include "options/resolve.hpp"

#include <kfft/error.hpp>

#include <utility>

namespace kfft::detail {

struct frame_analyser::state {
    state(const analysis_settings& wanted, const video_format& input)
        : settings(resolve(wanted, input)), format(input), may_fall_back(wanted.backend == backend_kind::automatic) {}

    [[nodiscard]] engine_options options() const { return {settings.n_threads, settings.device}; }

    void start_on(const provider& backend) {
        const window_function across(settings.window, format.width, settings.kaiser_beta);
        const window_function down(settings.window, format.height, settings.kaiser_beta);
        const auto columns = across.scaled(across.gain(settings.normalization) * down.gain(settings.normalization));
        const auto rows = down.scaled(1);
        transform = backend.make_frame_transform(
            {format, columns, rows, settings.detrend == detrend::mean, settings.smoothing > 0});
        backend_name = backend.description();
    }

    /// Runs `step`. If that fails under `automatic`, moves to the CPU for good and runs `again` there.
    template <class Step, class Again>
    void attempt(Step step, Again again) {
        try {
            step();
        } catch (const backend_error& failure) {
            if (!std::exchange(may_fall_back, false))
                throw;
            start_on(*open_provider(backend_kind::automatic, options()));
            warning = std::string(failure.what()) + "; carrying on with " + backend_name;
            again();
        }
    }

    template <class Read>
    void read(Read step) {
        attempt(step, [&] {
            transform->load(frame, 0);
            step();
        });
    }

    analysis_settings settings;
    video_format format;
    bool may_fall_back;
    std::unique_ptr<frame_transform> transform;
    std::string backend_name;
    std::optional<std::string> warning;
    video_frame frame;
    bool has_earlier = false;
};

frame_analyser::frame_analyser(const analysis_settings& settings, const video_format& format)
    : frame_analyser(settings, format, nullptr) {}

frame_analyser::frame_analyser(const analysis_settings& settings, const video_format& format, const provider* device)
    : state_(std::make_unique<state>(settings, format)) {
    const auto start = [&] {
        if (device != nullptr)
            state_->start_on(*device);
        else if (settings.backend == backend_kind::automatic)
            state_->start_on(*open_best_frame_provider(state_->options()));
        else
            state_->start_on(*open_provider(settings.backend, state_->options()));
    };
    state_->attempt(start, [] {});
}

frame_analyser::~frame_analyser() = default;

void frame_analyser::load(const video_frame& frame, double elapsed) {
    const double keep = std::exchange(state_->has_earlier, true) ? decay(elapsed, state_->settings.smoothing) : 0;
    state_->frame = frame;
    state_->attempt([&] { state_->transform->load(frame, static_cast<float>(keep)); },
                    [&] { state_->transform->load(frame, 0); });
}

void frame_analyser::reset() {
    state_->has_earlier = false;
}

std::size_t frame_analyser::value_count(unit wanted) const {
    const video_format& format = state_->format;
    return format.height * (wanted == unit::complex ? (format.width / 2 + 1) * 2 : format.width);
}

void frame_analyser::read_numbers(unit wanted, float* values) {
    state_->read([&] { state_->transform->read_numbers(wanted, values); });
}

void frame_analyser::read_picture(const colouring& how, std::uint32_t* pixels, std::size_t stride) {
    state_->read([&] { state_->transform->read_picture(how, pixels, stride); });
}

const analysis_settings& frame_analyser::settings() const {
    return state_->settings;
}

std::string frame_analyser::active_backend() const {
    return state_->backend_name;
}

std::optional<std::string> frame_analyser::take_warning() {
    return std::exchange(state_->warning, std::nullopt);
}

}  // namespace kfft::detail
