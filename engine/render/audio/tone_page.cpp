#include "render/audio/tone_page.hpp"

#include "render/audio/level_page.hpp"

#include <algorithm>
#include <numeric>

namespace kfft::render {
namespace {

using detail::tone_figures;
using detail::tone_spectrum;

/// The noise of 24 bits lies 190 dB down in each bin, and the labels need room above the tone.
constexpr range_fit fit_for_tones{0.1, 5, 12, 60, 220, false, true};

/// The figures that matter most come first, since a caption loses its end.
std::vector<std::string> facts_of(std::span<const tone_spectrum> spectra, const audio_scene& scene) {
    const auto fact = [&](const char* name, double tone_figures::*value, const std::string& unit) {
        std::string text = name;
        for (const tone_spectrum& each : spectra)
            text.append(&each == spectra.data() ? " " : " / ")
                .append(std::isnan(each.figures.*value) ? "none" : number_text(each.figures.*value, 1));
        return text + unit;
    };
    std::vector<std::string> facts{fact("THD+N", &tone_figures::thd_n, " dB"), fact("THD", &tone_figures::thd, " dB"),
                                   fact("SNR", &tone_figures::snr, " dB"), fact("SFDR", &tone_figures::sfdr, " dB"),
                                   fact("ENOB", &tone_figures::enob, "")};
    facts.insert(facts.end(), scene.facts.begin(), scene.facts.end());
    return facts;
}

/// With the height of a tone's peak at its level.
void write_columns(const tone_spectrum& spectrum, const frequency_grid& columns, float* powers) {
    std::vector<float> bins(spectrum.power.size());
    std::ranges::transform(spectrum.power, bins.begin(), [&](double power) {
        return static_cast<float>(std::min<double>(power * spectrum.noise_bandwidth, detail::highest_power));
    });
    const double width = spectrum.bin_width;
    const frequency_grid grid{{quantity::hertz, -width / 2, (double(bins.size()) - 0.5) * width}, bins.size()};
    regridder(grid, columns, false).apply(bins.data(), powers);
}

/// Whether a harmonic stands 6 dB out of the noise on both sides of it.
bool shows(const tone_spectrum& spectrum, double hertz) {
    const auto sum_around = [&](double centre) {
        const auto bin_at = [&](double place) {
            return spectrum.power.begin() + std::ptrdiff_t(std::min(place, double(spectrum.power.size())));
        };
        return std::accumulate(bin_at(centre - 3), bin_at(centre + 4), 0.0);
    };
    const double centre = hertz / spectrum.bin_width;
    constexpr double lobe = tone_spectrum::lobe;
    return sum_around(centre) > 2 * (sum_around(centre - lobe) + sum_around(centre + lobe));
}

std::vector<level_page::label> labels_of(const tone_spectrum& spectrum, const std::string& unit) {
    const tone_figures& tone = spectrum.figures;
    if (!tone.has_tone())
        return {};
    std::vector<level_page::label> labels{{tone.hertz, frequency_text(std::round(tone.hertz * 100) / 100) + ", " +
                                                           number_text(tone.level, 1) + " " + unit}};
    for (std::size_t i = 0; i < tone.harmonics.size() && !std::isnan(tone.harmonics[i]); ++i) {
        labels.push_back({double(i + 2) * tone.hertz, {'H', char('2' + i)}});
        if (shows(spectrum, labels.back().hertz) && tone.harmonics[i] > -250)
            labels.back().text.append(": ").append(number_text(tone.harmonics[i], 1));
    }
    return labels;
}

}  // namespace

std::optional<picture_map> paint_tone(canvas picture, audio_scene scene, const detail::tone_finder& tones) {
    std::vector<tone_spectrum> spectra;
    while (spectra.size() < tones.part().input.kept())
        spectra.push_back(tones.steady(spectra.size()));
    if (std::ranges::none_of(spectra, [](const tone_spectrum& each) { return each.figures.has_tone(); }))
        return std::nullopt;

    scene.outline.panel_names.resize(spectra.size());
    scene.outline.caption = caption_of(scene.options, facts_of(spectra, scene));
    level_page page(scene);
    const std::size_t width = page.columns().size;
    std::vector<float> levels(spectra.size() * width);
    for (std::size_t panel = 0; panel < spectra.size(); ++panel)
        if (!spectra[panel].power.empty())
            write_columns(spectra[panel], page.columns(), &levels[panel * width]);
    if (scene.options[opt::auto_range]) {
        level_census census;
        census.add(levels);
        page.follow(census.suitable(fit_for_tones));
    }
    const picture_map map = page.paint(picture, levels, {});
    for (std::size_t panel = 0; panel < spectra.size(); ++panel)
        page.write_labels(picture, panel, std::span(levels).subspan(panel * width, width),
                          labels_of(spectra[panel], scene.outline.level_unit));
    return map;
}

}  // namespace kfft::render
