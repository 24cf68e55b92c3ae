// What is made of each frame's spectrum. To add a kind of result, write a readout over the spectrum's operations.
#pragma once

#include "video/backend.hpp"

#include <kfft/export.hpp>

#include <vector>

namespace kfft::detail::video {

/// What a readout is prepared for.
struct workplace {
    const video::backend& backend;
    video::spectrum& spectrum;
    /// How many frames can be in flight. Each has a slot of its own.
    unsigned slots;
    /// Whether targets may lie on the device. They may always lie in the host.
    bool has_device_targets;
};

struct result_shape {
    std::size_t rows = 0;
    std::size_t row_bytes = 0;
};

/// One thread at a time.
class KFFT_EXPORT readout {
public:
    virtual ~readout() = default;

    [[nodiscard]] virtual result_shape shape() const = 0;
    /// Whether finish() gives the spectrum further work and waits for it, which leaves room for only one frame.
    [[nodiscard]] virtual bool makes_round_trips(bool /*has_device_targets*/) const { return false; }
    /// Whether it gives the rows to a target's taker by itself. Otherwise that gets them all after finish().
    [[nodiscard]] virtual bool serves_takers() const { return false; }
    /// Whether it calls mean_luma().
    [[nodiscard]] virtual bool measures_luma() const { return false; }

    /// Comes before the first frame, and again whenever the analysis moves to another spectrum.
    virtual void prepare(const workplace&) = 0;
    /// Asks for the result of the frame that has just gone forward.
    virtual void start(spectrum&, rows target, unsigned slot) = 0;
    /// Tells the seconds since the frame before, just before finish().
    virtual void advance(double /*elapsed*/) {}
    /// Does the host's part once that is done. Later frames may have started.
    virtual void finish(spectrum&, rows /*target*/, unsigned /*slot*/) {}
};

/// The spectrum as floats.
class numbers_readout final : public readout {
public:
    numbers_readout(unit wanted, const video_format& format);

    [[nodiscard]] result_shape shape() const override { return shape_; }
    void prepare(const workplace& place) override { place.spectrum.prepare_numbers(unit_); }
    void start(spectrum& frame, rows target, unsigned) override { frame.present_numbers(target); }

private:
    unit unit_;
    result_shape shape_;
};

/// The centred spectrum as colours.
class KFFT_EXPORT colours_readout final : public readout {
public:
    /// Copies the tables.
    explicit colours_readout(const colouring& how);

    [[nodiscard]] result_shape shape() const override;
    void prepare(const workplace& place) override;
    void start(spectrum& frame, rows target, unsigned) override { frame.present_colours(target); }

private:
    std::vector<bin_range> columns_;
    std::vector<bin_range> rows_;
    bool phase_;
    float low_;
    float high_;
    std::vector<std::uint32_t> palette_;
};

/// Host memory that is pinned if the backend can do that.
[[nodiscard]] KFFT_EXPORT std::unique_ptr<memory_block> allocate_on_host(const backend&, std::size_t bytes);

}  // namespace kfft::detail::video
