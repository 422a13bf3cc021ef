#include "runtime/core/print_format.h"

#include <gtest/gtest.h>

#include <bit>
#include <cstdint>

namespace smelt::runtime {
namespace {

std::string slot(const char* text) {
  std::string bytes = text;
  bytes.resize(bytes.size() / 8 * 8 + 8);
  return bytes;
}

std::string slot(uint64_t value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }
std::string slot(int value) { return slot(uint64_t{static_cast<uint32_t>(value)}); }
std::string slot(double value) { return slot(std::bit_cast<uint64_t>(value)); }

std::string format(auto... parts) {
  const std::string record = (slot(parts) + ...);
  return formatRecord(std::as_bytes(std::span(record)));
}

TEST(PrintFormatTest, NarrowsIntegersToTheirStatedSize) {
  EXPECT_EQ(format("%d %u %hhd %hx", -1, -1, 255, 0x12345), "-1 4294967295 -1 2345");
  EXPECT_EQ(format("%ld %zu %llx", UINT64_MAX, uint64_t{1} << 40, UINT64_MAX),
            "-1 1099511627776 ffffffffffffffff");
}

TEST(PrintFormatTest, ReadsPastPaddedText) {
  EXPECT_EQ(format("%s|%9s|%.1s|%c", "", "8 letter", "abc", int{'z'}), "| 8 letter|a|z");
}

TEST(PrintFormatTest, TakesWidthsAndPrecisionsFromArguments) {
  EXPECT_EQ(format("%*d|%*d|%.*f|%.*f|%.*lf", 3, 1, -3, 1, 1, 0.5, 0, 2.0, -1, 0.5),
            "  1|1  |0.5|2|0.500000");
}

TEST(PrintFormatTest, SpellsANullPointerTheSameEverywhere) {
  EXPECT_EQ(format("%p|%7p|%-7.2p|%p", 0, 0, 0, 255), "(nil)|  (nil)|(nil)  |0xff");
}

TEST(PrintFormatTest, LeavesWhatItCannotConvert) {
  EXPECT_EQ(format("%n %y %d %5d %s 100%% %", 1), "%n %y 1 %5d %s 100% %");
}

TEST(PrintFormatTest, SurvivesARecordThatIsCutShort) {
  const std::string record = slot("%s%d") + "no end";
  EXPECT_EQ(formatRecord(std::as_bytes(std::span(record))), "%s%d");
  EXPECT_EQ(formatRecord({}), "");
}

}  // namespace
}  // namespace smelt::runtime
