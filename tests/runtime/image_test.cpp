#include "image/image.h"

#include <gtest/gtest.h>

namespace smelt::image {
namespace {

Image sample() {
  const Code code{
      CodeFormat::SpirV, Float64, 64, true, 16, 4, true, true, std::vector(1000, std::byte{7})};
  const Kernel first{
      "first", {{64, 4}, {72, 8}}, 96, 16, 32, 256, true, true, true, true, true, 48, 64, 3, true,
      80,      {code, {}}};
  return {.kernels = {first, {.name = "second", .argumentBytes = 64, .forms = {code}}},
          .globals = {32, {std::byte{1}}, {8}, {{"table", 16, 16}}}};
}

TEST(ImageTest, SurvivesARoundTrip) {
  const std::vector<std::byte> bytes = encode(sample());
  EXPECT_EQ(encodedSize(bytes.data()), bytes.size());
  EXPECT_EQ(decode(bytes), sample());
}

TEST(ImageTest, StoresEqualCodeOnce) { EXPECT_LT(encode(sample()).size(), 2000U); }

TEST(ImageTest, RefusesEveryTruncation) {
  const std::vector<std::byte> bytes = encode(sample());
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(decode(std::span(bytes).first(size)), FormatError);
  }
}

TEST(ImageTest, RefusesOffsetsOutsideTheirBlocks) {
  Image image = sample();
  image.globals.relocations = {25};
  EXPECT_THROW(decode(encode(image)), FormatError);
  image = sample();
  image.kernels[0].parameters[1].offset = 89;
  EXPECT_THROW(decode(encode(image)), FormatError);
  image = sample();
  image.kernels[0].startTimeOffset = 89;
  EXPECT_THROW(decode(encode(image)), FormatError);
}

}  // namespace
}  // namespace smelt::image
