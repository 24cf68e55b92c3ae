// Choosing a device, and keeping its builds.
#include "device/device_fixture.hpp"
#include "fft/device/build_cache.hpp"
#include "fft/device/shared_library.hpp"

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

TEST(SharedLibrary, CanIgnoreWhatTheHostHasLoaded) {
    const char* const in_libstdcxx = "__cxa_throw";
    EXPECT_NE(shared_library({"libm.so.6"}, "")[in_libstdcxx].address, nullptr);
    const shared_library alone({"libm.so.6"}, "", shared_library::lookup::library_only);
    EXPECT_NE(alone["cos"].address, nullptr);
    EXPECT_THROW(static_cast<void>(alone[in_libstdcxx]), backend_error);
}

/// A cache folder that does not exist yet.
struct scratch_cache {
    scratch_cache() {
        std::string name = testing::TempDir() + "kfft-XXXXXX";
        if (mkdtemp(name.data()) == nullptr)
            throw std::runtime_error("cannot make " + name);
        root_ = name;
        folder_ = root_ / "not" / "yet";
    }
    ~scratch_cache() {
        std::error_code ignored;
        fs::remove_all(root_, ignored);
    }

    [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(folder_), {}}; }

    fs::path root_;
    fs::path folder_;
};

class BuildCache : public testing::Test, protected scratch_cache {
protected:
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

class Drivers : public OnDevice, protected scratch_cache {
protected:
    ~Drivers() override { setenv("KFFT_CACHE_DIR", usual_folder_.c_str(), 1); }

    /// Builds a kernel and runs it, on a device that has built nothing yet.
    [[nodiscard]] static unsigned answer_of_a_new_device(unsigned answer) {
        const device_entry entry = list_devices(GetParam().kind).entries.at(0);
        const auto opened = entry.open(entry.name);
        auto options = tuning{.group_size = 1}.build_options(precision::f32);
        options.push_back("-DANSWER=" + std::to_string(answer));
        const auto code =
            opened->compiled("KERNEL tell(unsigned job, GLOBAL unsigned* to) { *to = ANSWER + job; }", options)
                .find("tell");
        unsigned found = 0;
        const auto result = opened->allocate(sizeof found);
        const auto work = opened->make_queue();
        work->launch(*code, {}, 0U, {result.get()});
        work->download({{result.get()}, location::on_host(&found), sizeof found});
        work->finish();
        return found;
    }

    const fs::path usual_folder_ = cached_build::default_folder();
};

TEST_P(Drivers, ABuildComesFromDiskUnlessTheDriverRefusesIt) {
    if (device_->limits().simd_floats != 0)
        GTEST_SKIP() << "a CPU's driver keeps its builds itself";
    setenv("KFFT_CACHE_DIR", folder_.c_str(), 1);
    const auto only_key = [&] {
        std::ifstream file(files().at(0));
        std::size_t size = 0;
        file >> size;
        std::string key(size, '\0');
        file.ignore().read(key.data(), std::ssize(key));
        return key;
    };
    ASSERT_EQ(answer_of_a_new_device(1), 1U);
    const std::string image_for_one = cached_build(only_key()).load().value_or("");
    fs::remove_all(folder_);
    ASSERT_EQ(answer_of_a_new_device(2), 2U);
    const cached_build entry_for_two(only_key());

    entry_for_two.store(image_for_one);
    EXPECT_EQ(answer_of_a_new_device(2), 1U) << "the planted build was not used";
    if (GetParam().kind != backend_kind::cuda)
        return;  // Oclgrind would log it as the program's mistake.
    entry_for_two.store("not a build");
    EXPECT_EQ(answer_of_a_new_device(2), 2U);
    EXPECT_NE(entry_for_two.load(), "not a build");
}

TEST_P(Drivers, EachListedDeviceOpensByItsNameAndAutoTakesCudaFirst) {
    for (const device_entry& entry : list_devices(GetParam().kind).entries)
        EXPECT_EQ(open_device(GetParam().kind, entry.name)->description(),
                  std::string(name_of(GetParam().kind)) + ": " + entry.name);
    if (GetParam().kind == backend_kind::cuda) {
        std::vector<std::string> tried;
        EXPECT_EQ(open_next_accelerator("", tried), device_);
    }
}

INSTANTIATE_TEST_SUITE_P(Small, Drivers,
                         testing::Values(device_setting{"opencl", backend_kind::opencl, std::nullopt},
                                         device_setting{"cuda", backend_kind::cuda, std::nullopt}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::gpu
