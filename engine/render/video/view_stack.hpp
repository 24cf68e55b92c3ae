#pragma once

#include "render/video/video_view.hpp"

#include <vector>

namespace kfft::render {

/// The view on show, and behind it the views of the whole stream that were shown before, which go on gathering.
class view_stack final : public detail::video::readout {
public:
    /// Takes over what it can from `earlier`, if that is not null, and leaves it as it is. `spare_bytes` is the memory
    /// for hidden views; those that do not fit lose their history. Throws as make_video_view() does.
    view_stack(const video_view_setup& wanted, const view_stack* earlier, double spare_bytes);

    /// Null if the view on show paints each frame.
    [[nodiscard]] whole_stream_view* whole() const;
    [[nodiscard]] const picture_format& output() const { return layers_.front().setup.output; }
    [[nodiscard]] picture_map map() const;
    /// Both as whole_stream_view's. A restart empties the hidden views too.
    void restart(double origin);
    picture_map paint(canvas picture);

    [[nodiscard]] detail::video::result_shape shape() const override { return shown().shape(); }
    [[nodiscard]] bool serves_takers() const override { return shown().serves_takers(); }
    [[nodiscard]] bool makes_round_trips(bool has_device_targets) const override;
    void prepare(const detail::video::workplace&) override;
    void start(detail::video::spectrum&, detail::video::rows target, unsigned slot) override;
    void advance(double elapsed) override;
    void finish(detail::video::spectrum&, detail::video::rows target, unsigned slot) override;

private:
    struct layer {
        video_view_setup setup;
        std::unique_ptr<readout> view;
    };

    [[nodiscard]] readout& shown() const { return *layers_.front().view; }
    void take_over(const view_stack& earlier, double spare_bytes);

    /// The one on show comes first.
    std::vector<layer> layers_;
    picture_map whole_map_;
    /// When the last frame began, and how long it is taken to last; 0 if there has been none.
    double time_ = 0;
    double step_ = 0;
};

/// The bytes that a view takes, beside the analysis and the pictures.
[[nodiscard]] double view_memory(const video_view_setup&);

}  // namespace kfft::render
