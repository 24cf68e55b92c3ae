#include <kfft/audio_meter.hpp>

#include "c/figures.hpp"
#include "c/formats.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

using namespace kfft;
using namespace kfft::detail::c;

namespace {

std::vector<figure> figures_of(const audio_meter& meter) {
    std::vector<figure> figures{
        {.name = "start", .unit = "s", .value = static_cast<double>(meter.start()) / meter.rate()},
        {.name = "end", .unit = "s", .value = static_cast<double>(meter.end()) / meter.rate()}};
    figures.insert(figures.end(), meter.figures().begin(), meter.figures().end());
    return figures;
}

struct reading {
    explicit reading(const audio_meter& meter)
        : levels(meter.levels().begin(), meter.levels().end()), figures(figures_of(meter)) {
        for (figure& each : figures) {
            if (each.type == figure_type::curve)
                each.curve = curves.emplace_back(each.curve.begin(), each.curve.end());
            else
                values.push_back(each.value);
        }
    }

    std::vector<float> levels;
    std::vector<figure> figures;
    std::vector<double> values;
    std::vector<std::vector<float>> curves;
};

struct meter_handle final : media_handle<audio_meter, kfft_audio_format> {
    using media_handle::media_handle;

    void reset() override {
        worker.reset();
        waiting.clear();
        latest.reset();
    }

    void collect() {
        while (worker.next())
            waiting.emplace_back(worker);
    }

    [[nodiscard]] const reading& current() const {
        if (!latest)
            throw settings_error("there is no reading until kfft_meter_next() has returned 1");
        return *latest;
    }

    std::deque<reading> waiting;
    std::optional<reading> latest;
};

}  // namespace

kfft_status kfft_meter_new(const kfft_options* options, kfft_audio_format format, kfft_meter** meter) {
    return create(meter, [&] { return std::make_unique<meter_handle>(options, format); });
}

kfft_status kfft_meter_new_centred(const kfft_options* options, kfft_audio_format format, kfft_meter** meter) {
    return create(meter, [&] { return std::make_unique<meter_handle>(options, format, meter_timing::centred); });
}

kfft_status kfft_meter_new_for_clip(const kfft_options* options, kfft_audio_format format, kfft_meter** meter) {
    return create(meter, [&] {
        return std::make_unique<meter_handle>(options_for_measuring(options_of(options)), format,
                                              meter_timing::centred);
    });
}

size_t kfft_meter_channels(const kfft_meter* meter) {
    return result_of([&] { return as<meter_handle>(meter).worker.channels(); });
}

size_t kfft_meter_bins(const kfft_meter* meter) {
    return result_of([&] { return as<meter_handle>(meter).worker.frequencies().size(); });
}

const double* kfft_meter_frequencies(const kfft_meter* meter) {
    return result_of([&] { return as<meter_handle>(meter).worker.frequencies().data(); });
}

kfft_status kfft_meter_push(kfft_meter* meter, const void* samples, size_t length) {
    return status_of([&] {
        auto& self = as<meter_handle>(meter);
        self.push(samples, length, [&] { self.collect(); });
    });
}

kfft_status kfft_meter_finish(kfft_meter* meter) {
    return status_of([&] {
        auto& self = as<meter_handle>(meter);
        self.finish([&] { self.collect(); });
    });
}

int kfft_meter_next(kfft_meter* meter) {
    return result_of([&] {
        auto& self = as<meter_handle>(meter);
        if (self.waiting.empty())
            return 0;
        self.latest = std::move(self.waiting.front());
        self.waiting.pop_front();
        return 1;
    });
}

const float* kfft_meter_levels(const kfft_meter* meter) {
    return result_of([&] { return as<meter_handle>(meter).current().levels.data(); });
}

kfft_status kfft_meter_figure(const kfft_meter* meter, const char* name, double* value) {
    return status_of([&] {
        *required(value, "the place for the value") =
            value_named(as<meter_handle>(meter).current().figures, required(name, "the name"));
    });
}

const char* kfft_meter_figure_name(const kfft_meter* meter, size_t index) {
    return result_of([&] { return name_at(figures_of(as<meter_handle>(meter).worker), false, index); });
}

kfft_status kfft_meter_curve(const kfft_meter* meter, const char* name, const float** values, size_t* count) {
    return status_of([&] { give_curve(as<meter_handle>(meter).current().figures, name, values, count); });
}

const char* kfft_meter_curve_name(const kfft_meter* meter, size_t index) {
    return result_of([&] { return name_at(as<meter_handle>(meter).worker.figures(), true, index); });
}

const double* kfft_meter_figures(const kfft_meter* meter) {
    return result_of([&] { return as<meter_handle>(meter).current().values.data(); });
}
