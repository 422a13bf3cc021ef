// The code that moves the active lanes' values to and from memory.
#pragma once

#include "compiler/emit/cpu/lanes.h"

namespace smelt::cpu {

/// Each lane accesses base + index * scale.
struct Place {
  llvm::Value* base = nullptr;
  /// A vector; or if the stride is certain, the index of lane 0.
  llvm::Value* index = nullptr;
  std::optional<int64_t> stride;  ///< Of the index. For a vector, a guess.
  uint64_t scale = 1;
  bool isSigned = true;
  bool mayWrap = false;  ///< Whether an index can be near the end of its range.
};

struct Access {
  shader::Op op = shader::Op::Load;
  shader::AtomicOperation update = {};
  /// Otherwise one host thread owns the memory, and a little around it.
  bool isGlobal = false;
  llvm::Type* element = nullptr;
  unsigned fields = 1;
  Place place;
  /// What follows the place: vectors, or an array with one for each field.
  llvm::SmallVector<llvm::Value*, 2> operands;
};

/// Returns null for a store. Only the usual case is emitted in place, and the rest is left to
/// routines that the module shares: that keeps the code small, and quick to compile.
llvm::Value* emitForLanes(Lanes& lanes, const Access& access);

}  // namespace smelt::cpu
