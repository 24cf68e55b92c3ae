// Choosing a device, and keeping its builds.
#include "fft/device/build_cache.hpp"
#include "fft/device/drivers.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <thread>

namespace kfft::detail::gpu {
namespace {

namespace fs = std::filesystem;

TEST(DeviceNames, EveryCardCanBeChosen) {
    device_list cards;
    for (const char* model : {"RTX 4070 Ti", "RTX 4070", "RTX 4070", "RTX 4070"})
        cards.add(model, true, nullptr);
    const auto chosen = [&](const char* name_part) { return cards.find(name_part) - cards.entries.data(); };
    EXPECT_EQ(chosen(""), 0);
    EXPECT_EQ(chosen("4070"), 0);
    EXPECT_EQ(chosen("rtx 4070"), 1);
    EXPECT_EQ(chosen("#2"), 2);
    EXPECT_EQ(chosen("4070 #3"), 3);
    EXPECT_EQ(cards.find("#4"), nullptr);
}

class BuildCache : public testing::Test {
protected:
    void SetUp() override {
        std::string name = testing::TempDir() + "kfft-XXXXXX";
        ASSERT_NE(mkdtemp(name.data()), nullptr);
        root_ = name;
        folder_ = root_ / "not" / "yet";
    }
    void TearDown() override { fs::remove_all(root_); }

    [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(folder_), {}}; }

    fs::path root_;
    fs::path folder_;
    const std::string image_{"\177ELF\0code", 9};
};

TEST_F(BuildCache, ABuildIsFoundOnlyUnderItsOwnKey) {
    EXPECT_EQ(cached_build("one", folder_).load(), std::nullopt);
    cached_build("one", folder_).store(image_);
    EXPECT_EQ(cached_build("one", folder_).load(), image_);
    EXPECT_EQ(cached_build("two", folder_).load(), std::nullopt);

    const fs::path first = files().at(0);
    cached_build("two", folder_).store("other");
    for (const fs::path& file : files())
        if (file != first)
            fs::rename(first, file);
    EXPECT_EQ(cached_build("two", folder_).load(), std::nullopt) << "as if two keys had one name";
}

TEST_F(BuildCache, AnyDamageIsAMissThatTheNextBuildMends) {
    const cached_build entry("key", folder_);
    entry.store(image_);
    const fs::path file = files().at(0);
    for (std::size_t place = 0, size = fs::file_size(file); place < size; ++place) {
        std::fstream(file).seekp(static_cast<std::streamoff>(place)).put('~');
        EXPECT_EQ(entry.load(), std::nullopt) << "changed at " << place;
        entry.store(image_);
        fs::resize_file(file, place);
        EXPECT_EQ(entry.load(), std::nullopt) << "cut at " << place;
        entry.store(image_);
        ASSERT_EQ(entry.load(), image_);
    }
}

TEST_F(BuildCache, AFolderThatCannotBeWrittenDoesNoHarm) {
    std::ofstream(root_ / "not") << "a file";
    for (const fs::path& folder : {folder_, fs::path()}) {
        cached_build("key", folder).store(image_);
        EXPECT_EQ(cached_build("key", folder).load(), std::nullopt);
    }
}

TEST_F(BuildCache, AReaderNeverSeesHalfOfAWrite) {
    const cached_build entry("key", folder_);
    const std::string large(1 << 16, 'x');
    entry.store(large);
    const std::jthread writer([&](const std::stop_token& stop) {
        while (!stop.stop_requested())
            entry.store(large);
    });
    for (int i = 0; i < 200; ++i)
        ASSERT_TRUE(entry.load() == large);
}

TEST_F(BuildCache, TheFolderStopsGrowingAndKeepsOtherFiles) {
    cached_build("first", folder_).store(image_);
    std::ofstream(folder_ / "notes") << "mine";
    for (const fs::path& file : files())
        fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    for (std::size_t i = 0; i < cached_build::most_files; ++i)
        cached_build(std::to_string(i), folder_).store(image_);
    EXPECT_EQ(files().size(), cached_build::most_files + 1);
    EXPECT_EQ(cached_build("first", folder_).load(), std::nullopt);
    EXPECT_TRUE(fs::exists(folder_ / "notes"));
}

}  // namespace
}  // namespace kfft::detail::gpu
