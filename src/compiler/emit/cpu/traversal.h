// Chooses how a kernel's threads are grouped, and in which order the groups run.
#pragma once

#include "compiler/emit/cpu/output.h"

namespace smelt::cpu {

enum class Order : uint8_t {
  Blocks,
  /// The groups of several blocks take turns, for a kernel whose only pauses are yields.
  Batches,
  /// The first row of each of several neighbouring blocks, then the second. Processors prefetch a
  /// few long rows of memory far better than a tile's many short ones.
  Rows,
  /// The same, as if the first of those blocks were as wide as all together, and in spans.
  JoinedRows,
};

struct Traversal {
  unsigned width;  ///< Of a group.
  Order order;
};

Traversal chooseTraversal(const shader::Function& kernel, const Processor& processor);

/// True of a loop that moves through global memory by the size of the grid. A group that ran it
/// alone would use only a few bytes of each page.
bool yieldsEachRound(const shader::Function& function, const shader::Instruction& loop);

}  // namespace smelt::cpu
