#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "fake_device.h"
#include "runtime/support/disk_cache.h"
#include "runtime/support/helpers.h"
#include "runtime/support/settings.h"

namespace smelt::runtime {
namespace {

namespace fs = std::filesystem;

struct DiskCacheTest : testing::Test {
  ~DiskCacheTest() override { fs::remove_all(folder); }

  std::string pattern = testing::TempDir() + "smelt-cache-XXXXXX";
  const fs::path folder = mkdtemp(pattern.data());
  const DiskCache cache{folder};
  const std::vector<std::byte> entry = std::vector(100, std::byte{5});
};

TEST_F(DiskCacheTest, ReturnsWhatWasStored) {
  cache.store(1, entry);
  EXPECT_EQ(cache.load(1), entry);
  EXPECT_TRUE(cache.load(2).empty());
}

TEST_F(DiskCacheTest, TreatsADamagedOrMisplacedEntryAsMissing) {
  cache.store(1, entry);
  fs::copy(folder / "1", folder / "2");
  fs::resize_file(folder / "1", 50);
  EXPECT_TRUE(cache.load(1).empty());
  EXPECT_TRUE(cache.load(2).empty());
}

TEST_F(DiskCacheTest, ReplacesAnEntryInWhichAnyByteChanged) {
  cache.store(1, entry);
  for (uintmax_t at = 0; at < fs::file_size(folder / "1"); ++at) {
    std::fstream file(folder / "1");
    const int byte = file.seekg(at).get();
    file.seekp(at).put(static_cast<char>(byte ^ 1)).flush();
    EXPECT_TRUE(cache.load(1).empty());
    cache.store(1, entry);
    EXPECT_EQ(cache.load(1), entry);
  }
}

TEST_F(DiskCacheTest, WritersOfOneEntryLeaveItWholeAtAllTimes) {
  const std::vector<std::byte> other(50'000, std::byte{6});
  const auto fill = [&](const std::vector<std::byte>& bytes) {
    const DiskCache own(folder);  // All that it shares is the folder, as with two processes.
    for (int round = 0; round < 50; ++round) {
      own.store(1, bytes);
      const std::vector<std::byte> seen = own.load(1);
      EXPECT_TRUE(seen == entry || seen == other);
    }
  };
  std::thread second([&] { fill(other); });
  fill(entry);
  second.join();
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(DiskCacheTest, IgnoresAFolderThatCannotBeMade) {
  std::ofstream(folder / "file") << "x";
  const DiskCache blocked(folder / "file" / "below");
  blocked.store(1, entry);
  blocked.trim(0);
  EXPECT_TRUE(blocked.load(1).empty());
}

TEST_F(DiskCacheTest, TrimsTheOldest) {
  cache.store(1, entry);
  cache.store(2, entry);
  fs::last_write_time(folder / "2", fs::last_write_time(folder / "1") - std::chrono::hours(1));
  cache.trim(150);
  EXPECT_EQ(cache.load(1), entry);
  EXPECT_TRUE(cache.load(2).empty());
}

TEST(SettingsTest, RefusesAnythingButANumberInRange) {
  for (const char* text : {"4", "-1", "2x", "two", "99999999999"}) {
    setenv("SMELT_EXAMPLE", text, 1);
    EXPECT_EQ(outcomeOf([] { numberSetting("SMELT_EXAMPLE", 0, 3); }).code,
              cudaErrorInitializationError);
  }
  setenv("SMELT_EXAMPLE", "3", 1);
  EXPECT_EQ(numberSetting("SMELT_EXAMPLE", 0, 3), 3U);
  unsetenv("SMELT_EXAMPLE");
  EXPECT_EQ(numberSetting("SMELT_EXAMPLE", 0, 3), std::nullopt);
}

TEST(HelpersTest, PassOnAFailureAndWorkAgain) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> arrived = 0;
  const auto meet = [&] {
    for (++arrived; arrived % 3 != 0;) std::this_thread::yield();
  };
  const auto failElsewhere = [&] {
    meet();
    require(std::this_thread::get_id() == caller);
  };
  EXPECT_THROW(runWithHelpers(2, failElsewhere), Failure);
  runWithHelpers(2, meet);
  EXPECT_EQ(arrived, 6);
}

}  // namespace
}  // namespace smelt::runtime
