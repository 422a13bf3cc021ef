#include "runtime/core/pieces.h"

#include <algorithm>
#include <bit>

#include "runtime/support/arithmetic.h"
#include "runtime/support/helpers.h"
#include "runtime/support/platform.h"

namespace smelt::runtime {
namespace {

/// Host and device overlap in all but the first and last piece, but each piece costs a batch.
constexpr uint64_t piecesWanted = 16;
constexpr uint64_t smallestPiece = 256 * kibibyte;
constexpr uint64_t largestPiece = 2 * mebibyte;

constexpr uint64_t bytesWorthAThread = mebibyte;
constexpr uint32_t mostThreads = 4;

uint32_t threadsFor(uint64_t bytes) {
  if (bytes < 2 * bytesWorthAThread) return 1;
  static const uint32_t most = std::min(mostThreads, platform::usableCores());
  return std::min<uint64_t>(most, bytes / bytesWorthAThread);
}

}  // namespace

Pieces::Pieces(Rows rows)
    : rows_(rows),
      bytes_(std::clamp(std::bit_floor(rows.width * rows.count / piecesWanted), smallestPiece,
                        largestPiece)) {}

std::optional<Piece> Pieces::take() {
  const uint64_t index = next_++;
  const uint64_t piecesPerRow = divideRoundingUp(rows_.width, bytes_);
  const uint64_t rowsPerPiece = std::max<uint64_t>(1, bytes_ / rows_.width);
  const uint64_t row = index / piecesPerRow * rowsPerPiece;
  const uint64_t column = index % piecesPerRow * bytes_;
  if (row >= rows_.count) return std::nullopt;
  return Piece{row,
               column,
               {std::min(bytes_, rows_.width - column), std::min(rowsPerPiece, rows_.count - row)}};
}

void Pieces::shareOut(const std::function<void()>& work) const {
  runWithHelpers(threadsFor(rows_.width * rows_.count) - 1, work);
}

}  // namespace smelt::runtime
