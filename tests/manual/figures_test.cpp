#include <kfft/audio_meter.hpp>
#include <kfft/video_meter.hpp>

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

namespace kfft {
namespace {

using rows = std::vector<std::string>;

/// Each row of the page's tables of figures, up to its meaning.
rows documented(const std::string& name) {
    const char* folder = std::getenv("KFFT_DOCS");
    std::ifstream page(std::string(folder != nullptr ? folder : "docs").append("/").append(name));
    rows found;
    bool is_in_table = false;
    for (std::string line; std::getline(page, line);) {
        is_in_table = line.starts_with("| Figure |") || (is_in_table && !line.empty());
        if (is_in_table && line.starts_with("| `"))
            found.push_back(line.substr(0, line.find('|', line.find('|', 1) + 1)));
    }
    return found;
}

rows rows_for(std::span<const figure> first, std::span<const figure> second) {
    rows wanted;
    for (const std::span<const figure> figures : {first, second})
        for (const figure& each : figures) {
            const std::string unit = each.unit;
            std::string& row = wanted.emplace_back("| `");
            row.append(each.name).append(each.type == figure_type::curve ? "` (curve) | " : "` | ");
            if (!unit.empty())
                row.append(unit == "unit" ? "`unit`" : unit).append(" ");
        }
    return wanted;
}

TEST(Manual, HasEveryFigureOfBothMetersWithItsUnit) {
    const audio_meter sound({}, {});
    const video_meter frames({}, {.width = 16, .height = 16, .is_still = true});
    EXPECT_EQ(documented("meters.md"), rows_for(sound.figures(), frames.figures()));

    const audio_meter tone({{opt::figures, figure_set::tone}}, {});
    const audio_meter transfer({{opt::figures, figure_set::transfer}}, {48000, 2});
    const std::size_t shared = sound.figures().size();
    EXPECT_EQ(documented("measurements.md"),
              rows_for(tone.figures().subspan(shared), transfer.figures().subspan(shared)));
}

}  // namespace
}  // namespace kfft
