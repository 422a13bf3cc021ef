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

TEST(ImageTest, RefusesEveryCountThatIsHuge) {
  const std::vector<std::byte> bytes = encode({});
  for (size_t at = 16; at < bytes.size(); at += sizeof(uint64_t)) {
    if (at == 24) continue;  // The size of the globals, for which the device will have no room.
    std::vector<std::byte> damaged = bytes;
    damaged[at + 7] = std::byte{0x7f};
    EXPECT_THROW(decode(damaged), FormatError);
  }
}

TEST(ImageTest, RefusesSmallImagesThatHoldTooMuch) {
  Image image = {.kernels = {{.argumentBytes = (1 << 16) + 16}}};
  EXPECT_THROW(decode(encode(image)), FormatError);

  // Each form ends with the number of its code: 0 for the large one, 1 for the empty one.
  constexpr size_t copies = 4097;
  image = {.kernels = {{.argumentBytes = 256, .forms = std::vector<Code>(copies + 2)}}};
  image.kernels[0].forms[0].bytes.resize(1 << 20);
  std::vector<std::byte> bytes = encode(image);
  image.kernels[0].forms.pop_back();
  const size_t formBytes = bytes.size() - encode(image).size();
  const size_t lastNumber = bytes.size() - (5 * sizeof(uint64_t));
  for (size_t i = 0; i < copies; ++i) bytes[lastNumber - (i * formBytes)] = std::byte{0};
  try {
    decode(bytes);
    FAIL();
  } catch (const FormatError& error) {
    EXPECT_STREQ(error.what(), "the kernel image is damaged: it has more than 4 GiB of code");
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
  image = sample();
  image.kernels[0].forms[0].inlineArgumentBytes = 100;
  EXPECT_THROW(decode(encode(image)), FormatError);
}

}  // namespace
}  // namespace smelt::image
