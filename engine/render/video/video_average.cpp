#include "render/video/video_view.hpp"

#include "render/chart/ranged_chart.hpp"
#include "render/video/video_mapping.hpp"

#include <kfft/error.hpp>

#include <algorithm>

namespace kfft::render {

namespace video = detail::video;

namespace {

struct plane_size {
    std::size_t width;
    std::size_t height;

    [[nodiscard]] std::size_t area() const { return width * height; }
    friend bool operator==(const plane_size&, const plane_size&) = default;
};

/// A centred spectrum at another size: each pixel takes the highest of its values, as in the picture of one frame.
template <class Value>
std::vector<float> resized(plane_size from, plane_size to, Value value_at) {
    std::vector<float> pixels;
    pixels.reserve(to.area());
    const auto columns = bins_of_pixels(from.width, to.width);
    for (const video::bin_range& rows : bins_of_pixels(from.height, to.height))
        for (const video::bin_range& column : columns) {
            float highest = 0;
            for (std::size_t y = rows.first; y < rows.first + rows.count; ++y)
                for (std::size_t x = column.first; x < column.first + column.count; ++x)
                    highest = std::max(highest, value_at(x, y));
            pixels.push_back(highest);
        }
    return pixels;
}

/// The sums are the host's, so they outlast a break in the stream, a change of backend and the loss of a device.
class average final : public whole_stream_view {
public:
    average(const video_view_setup& wanted, const chart& shown, const rect& panel)
        : chart_(shown, wanted.options, shown.colour_bar.value()), frame_{wanted.input.width, wanted.input.height},
          panel_{std::size_t(panel.width), std::size_t(panel.height)}, sums_((frame_.height / 2 + 1) * frame_.width) {}

    void prepare(const video::workplace& place) override {
        place.spectrum.prepare_numbers(unit::power);
        powers_.clear();
        for (unsigned slot = 0; slot < place.slots; ++slot)
            powers_.push_back(allocate_on_host(place.backend, frame_.area() * sizeof(float)));
    }

    void start(video::spectrum& frame, video::rows, unsigned slot) override { frame.present_numbers(power_in(slot)); }

    void finish(video::spectrum&, video::rows, unsigned slot) override {
        const float* power = power_in(slot).row<float>(0);
        std::transform(sums_.begin(), sums_.end(), power, sums_.begin(),
                       [](double sum, float more) { return sum + more; });
        ++count_;
    }

    void restart(double) override {
        std::ranges::fill(sums_, 0.0);
        count_ = earlier_count_ = 0;
        earlier_.clear();
    }

    void adopt(const whole_stream_view& earlier) override {
        const auto* other = dynamic_cast<const average*>(&earlier);
        if (other == nullptr)
            return;
        const bool goes_on = other->frame_ == frame_;
        if (goes_on) {
            sums_ = other->sums_;
            count_ = other->count_;
        }
        earlier_count_ = other->earlier_count_ + (goes_on ? 0 : other->count_);
        if (earlier_count_ == 0)
            return;
        const std::vector<float> levels = goes_on ? other->earlier_ : other->mean();
        earlier_ = resized(other->panel_, panel_,
                           [&](std::size_t x, std::size_t y) { return levels[y * other->panel_.width + x]; });
    }

    picture_map paint(canvas picture) override {
        std::vector<float> levels = mean();
        if (chart_.has_auto_range()) {
            level_census census;
            census.add(levels);
            chart_.follow(census.suitable(fit_for_planes));
        }
        const legend around(chart_);
        around.paint(picture, [&](std::size_t, int y, std::uint32_t* pixels) {
            chart_.colours().colour(std::span(levels).subspan(y * panel_.width, panel_.width), pixels, 1);
        });
        return around.map();
    }

private:
    [[nodiscard]] video::rows power_in(unsigned slot) const {
        return powers_[slot]->as_rows(static_cast<std::ptrdiff_t>(frame_.width * sizeof(float)));
    }

    /// For each pixel of the panel.
    [[nodiscard]] std::vector<float> mean() const {
        const double total = std::max(1.0, count_ + earlier_count_);
        std::vector<float> levels = resized(frame_, panel_, [&](std::size_t x, std::size_t y) {
            if (y > frame_.height / 2) {
                y = frame_.height / 2 * 2 - y;
                x = (frame_.width / 2 * 2 - x) % frame_.width;
            }
            return static_cast<float>(sums_[y * frame_.width + x] / total);
        });
        for (std::size_t i = 0; i < earlier_.size(); ++i)
            levels[i] += static_cast<float>(earlier_[i] * earlier_count_ / total);
        return levels;
    }

    ranged_chart chart_;
    plane_size frame_;
    plane_size panel_;
    /// One frame's for each slot.
    std::vector<std::unique_ptr<video::memory_block>> powers_;
    /// The rows down to that of DC. The others are their mirror image.
    std::vector<double> sums_;
    double count_ = 0;
    /// The mean of the frames of other sizes for each pixel, if there were any.
    std::vector<float> earlier_;
    double earlier_count_ = 0;
};

}  // namespace

std::unique_ptr<whole_stream_view> make_video_average(const video_view_setup& wanted, const chart& shown) {
    if (wanted.analysis.unit == unit::phase)
        throw settings_error("unit=phase has no meaning for view=average; set view=spectrogram");
    return std::make_unique<average>(wanted, shown, layout(shown).panels.front());
}

}  // namespace kfft::render
