// The host's part in a large copy. One core moves a fraction of what a GPU's bus carries.
#pragma once

#include <atomic>

#include "runtime/backend/backend.h"

namespace smelt::runtime {

struct Piece {
  uint64_t row = 0;
  uint64_t column = 0;
  Rows rows;

  uint64_t offsetIn(uint64_t pitch) const { return row * pitch + column; }
};

/// Hands out the pieces that cover some rows, to any thread.
class Pieces {
 public:
  explicit Pieces(Rows rows);

  /// That no piece exceeds.
  uint64_t largestBytes() const { return bytes_; }
  /// None after the last.
  std::optional<Piece> take();
  /// Calls `work` on as many threads as are worth waking, this one among them, and waits.
  void shareOut(const std::function<void()>& work) const;

 private:
  const Rows rows_;
  const uint64_t bytes_;
  std::atomic<uint64_t> next_ = 0;
};

}  // namespace smelt::runtime
