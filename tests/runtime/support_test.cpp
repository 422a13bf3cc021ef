#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fake_device.h"
#include "runtime/support/disk_cache.h"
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

}  // namespace
}  // namespace smelt::runtime
