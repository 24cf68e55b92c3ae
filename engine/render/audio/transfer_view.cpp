// view=transfer: it hears the samples itself, since their delay must be taken out before they are transformed.
#include "render/audio/audio_view.hpp"

#include "audio/meter/transfer_analysis.hpp"
#include "options/limits.hpp"
#include "render/audio/transfer_page.hpp"

namespace kfft::render {
namespace {

detail::averaging averaging_of(const option_set& options) {
    // In seconds. With less, a live curve would not stand still.
    constexpr double usual_smoothing = 2;
    const double smoothing = options.is_set(opt::smoothing) ? options[opt::smoothing] : usual_smoothing;
    return smoothing < limits::smoothing ? detail::averaging{smoothing, 0} : detail::averaging{0, HUGE_VAL};
}

std::vector<std::string> delay_facts(const detail::found_delay& delay, double rate, double longest) {
    if (!delay.exists())
        return {"no delay found within " + number_text(longest, 6) + " s"};
    const double seconds = delay.samples / rate;
    const std::string time =
        std::abs(seconds) < 1 ? number_text(1000 * seconds, 3) + " ms" : number_text(seconds, 6) + " s";
    std::vector facts{"delay " + time + (delay.is_inverted.value_or(false) ? ", inverted" : "")};
    if (delay.drift != 0)
        facts.push_back("clocks drift by " + number_text(1e6 * delay.drift, 1) + " ppm, so the treble reads low");
    return facts;
}

class transfer_view final : public audio_view {
public:
    explicit transfer_view(const audio_scene& scene)
        : options_(scene.options), facts_(scene.facts),
          part_(scene.options, scene.input, scene.source, averaging_of(scene.options)), page_(scene) {
        scene.require_memory(part_.memory());
        facts_.insert(facts_.begin(), "faded where incoherent");
        if (part_.is_live() && part_.times.smoothing > 0)
            facts_.push_back(smoothing_text(part_.times.smoothing));
    }

    void restart(double) override {
        if (analysis_)
            analysis_->reset();
    }

    void adopt(const audio_view& earlier) override {
        if (const auto* other = dynamic_cast<const transfer_view*>(&earlier);
            other != nullptr && other->analysis_ && other->analysis_->adapt(part_))
            analysis_ = other->analysis_;
    }

    void add(const timed_values&) override {}
    void hear(const audio_block& block, detail::checkpoint& progress) override { analysis(progress).push(block); }
    void end_run(detail::checkpoint& progress) override { analysis(progress).end_run(); }
    void end_channel(unsigned channel, detail::checkpoint& progress) override {
        analysis(progress).end_channel(channel);
    }
    [[nodiscard]] double memory() const override { return part_.memory(); }

    picture_map paint(canvas picture, double, double) override {
        const double rate = part_.source.rate();
        std::vector<std::string> facts =
            delay_facts(analysis_ ? analysis_->delay() : detail::found_delay{}, rate, options_[opt::max_delay]);
        facts.insert(facts.end(), facts_.begin(), facts_.end());
        const std::vector<std::string> caption = caption_of(options_, std::move(facts));
        if (!analysis_)
            return page_.paint(picture, {}, 0, caption);
        return page_.paint(picture, analysis_->curves(), analysis_->remainder() / rate, caption);
    }

private:
    /// Made when it is first needed, since most views only take over another's. It stops when `progress` does.
    detail::transfer_analysis& analysis(detail::checkpoint& progress) {
        if (!analysis_)
            analysis_ = std::make_shared<detail::transfer_analysis>(part_);
        analysis_->progress().stop_when([&progress] {
            progress.pass(detail::checkpoint::work_between_checks);
            return progress.stopped();
        });
        return *analysis_;
    }

    option_set options_;
    std::vector<std::string> facts_;
    detail::transfer_part part_;
    std::shared_ptr<detail::transfer_analysis> analysis_;
    transfer_page page_;
};

}  // namespace

std::unique_ptr<audio_view> make_transfer(const audio_scene& scene) {
    return std::make_unique<transfer_view>(scene);
}

}  // namespace kfft::render
