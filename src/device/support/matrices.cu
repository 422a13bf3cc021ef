// Vulkan does not say which lane holds which element of a matrix, so kernels check their belief.
#include "device/support/support.h"

extern "C" __attribute__((device, nothrow)) void __smelt_wrong_matrix_layout();

namespace smelt {
namespace {

// A picks one row of B for each row of the product, and all of B's elements differ.
INLINE unsigned pickedRow(unsigned row) { return (5 * row + 3) % 16; }
INLINE unsigned elementOfB(unsigned depth, unsigned column) { return 8 * depth + column; }
constexpr unsigned halfOne = 0x3c00;
constexpr unsigned half1024 = 0x6400;  // From here on, the bits of a half count in ones.

INLINE unsigned wordOfA(unsigned row, unsigned depth) {
  const unsigned place = pickedRow(row) - depth;
  return place < 2 ? halfOne << 16 * place : 0;
}

INLINE unsigned wordOfB(unsigned depth, unsigned column) {
  return (half1024 + elementOfB(depth, column)) | (half1024 + elementOfB(depth + 1, column)) << 16;
}

}  // namespace

EXPORT void __smelt_check_matrix_layout() {
  if (__smelt_matrix_rows() != 16 || lanesInWarp() != warpSize) return;
  const unsigned line = laneOfThread() / 4;
  const unsigned pair = laneOfThread() % 4 * 2;
  const __smelt_float4 product = __smelt_multiply_16x8x16(
      wordOfA(line, pair), wordOfA(line, pair + 8), wordOfA(line + 8, pair),
      wordOfA(line + 8, pair + 8), wordOfB(pair, line), wordOfB(pair + 8, line), 0, 0, 0, 0);
  bool isRight = true;
#pragma unroll
  for (unsigned i = 0; i < 4; ++i)
    isRight &= product[i] == float(1024 + elementOfB(pickedRow(line + i / 2 * 8), pair + i % 2));
  if (!isRight) __smelt_wrong_matrix_layout();
}

}  // namespace smelt
