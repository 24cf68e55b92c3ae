#pragma once

#include "video/backend_choice.hpp"
#include "video/readout.hpp"
#include "video/settings.hpp"

#include <kfft/error.hpp>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kfft::detail::video {

/// Takes video frames through a spectrum and a readout, on any backend. It owns what is the same for all of them: the
/// window, the smoothing, the frames in flight and the fallback. kfft::video_stream describes its calls.
class KFFT_EXPORT analysis {
public:
    struct setup {
        video::settings settings{};
        video_format format{};
        cuda_context context{};
        /// If not null, it serves instead of the backend that the settings name, and takes memory on its device.
        std::shared_ptr<const backend> given_backend{};
        /// Whether `automatic` may leave a device that fails for the CPU.
        bool may_fall_back = true;
    };

    /// Throws kfft::error for a format that has no meaning, and for a backend that cannot run.
    analysis(const setup&, std::unique_ptr<readout>);
    void reconfigure(const setup&, std::unique_ptr<readout>);
    /// Takes on a setup with the same spectrum and the same readout, or returns false if that needs another spectrum.
    [[nodiscard]] bool adapt(const setup&);

    void send(const source_frame&, rows target, double elapsed);
    void receive();
    [[nodiscard]] std::size_t pending() const { return pending_.size(); }
    [[nodiscard]] std::size_t delay() const { return engine_.slots - 1; }

    void reset() { has_earlier_ = false; }
    void flush() noexcept;

    [[nodiscard]] const setup& current() const { return setup_; }
    [[nodiscard]] readout& result() const { return *readout_; }
    [[nodiscard]] result_shape shape() const { return readout_->shape(); }
    [[nodiscard]] const chosen_backend& active() const { return engine_.backend; }
    /// Has take_warning() give this text, unless it has been asked to before.
    void warn_once(const std::string& text);
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    /// A spectrum with what it runs on.
    struct engine {
        chosen_backend backend;
        /// Null once it has failed.
        std::unique_ptr<video::spectrum> spectrum;
        unsigned slots = 1;
        /// How many frames may be pending. A fallback leaves it as it was, since the caller counts on it.
        unsigned room = 1;
    };

    struct job {
        source_frame frame;
        rows target;
        double elapsed = 0;
        /// The share of the earlier power that this frame keeps.
        float keep = 0;
        unsigned slot = 0;
        /// 0 once the target is written.
        fence done = 0;
    };

    [[nodiscard]] static engine make_engine(chosen_backend, const setup&, readout&);
    [[nodiscard]] engine engine_for(const setup&, readout&);
    [[nodiscard]] bool can_keep_engine(const setup& next, const readout&) const;
    [[nodiscard]] std::vector<float> smoothed_power();
    void start(job&);
    void finish(job&);
    /// Called while `failure` is being handled. Moves to the CPU and does the pending frames there, or rethrows.
    void fall_back(const backend_error& failure);

    setup setup_;
    /// The spectrum goes first, since its work may use the readout's memory.
    std::unique_ptr<readout> readout_;
    engine engine_;
    /// The oldest comes first.
    std::vector<job> pending_;
    std::size_t started_ = 0;
    bool has_earlier_ = false;
    /// Smoothed power on its way from one spectrum to the next.
    std::vector<float> carried_power_;
    std::string failure_;
    std::vector<std::string> warnings_;
    std::set<std::string> warned_of_;
};

}  // namespace kfft::detail::video
