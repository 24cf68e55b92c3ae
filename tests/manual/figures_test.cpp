#include <kfft/audio_meter.hpp>
#include <kfft/video_meter.hpp>

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

namespace kfft {
namespace {

using rows = std::vector<std::string>;

/// Each row of the page's tables of figures, up to its meaning.
rows documented() {
    const char* path = std::getenv("KFFT_METERS_PAGE");
    std::ifstream page(path != nullptr ? path : "docs/meters.md");
    rows found;
    bool is_in_table = false;
    for (std::string line; std::getline(page, line);) {
        is_in_table = line.starts_with("| Figure |") || (is_in_table && !line.empty());
        if (is_in_table && line.starts_with("| `"))
            found.push_back(line.substr(0, line.find('|', line.find('|', 1) + 1)));
    }
    return found;
}

TEST(Manual, HasEveryFigureOfBothMetersWithItsUnit) {
    const audio_meter sound({}, {});
    const video_meter frames({}, {.width = 16, .height = 16, .is_still = true});
    rows wanted;
    for (const std::span<const figure> figures : {sound.figures(), frames.figures()})
        for (const figure& each : figures) {
            const std::string unit = each.unit;
            std::string& row = wanted.emplace_back("| `");
            row.append(each.name).append(each.type == figure_type::curve ? "` (curve) | " : "` | ");
            if (!unit.empty())
                row.append(unit == "unit" ? "`unit`" : unit).append(" ");
        }
    EXPECT_EQ(documented(), wanted);
}

}  // namespace
}  // namespace kfft
