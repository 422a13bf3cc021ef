// Moves a record of 2 or 4 fields for each lane with one access, which costs far less than a gather
// or scatter for each field.
#pragma once

#include "compiler/emit/cpu/lanes.h"

namespace smelt::cpu {

/// Where a lane's record lies. Inactive lanes are asked too.
using LanePointer = llvm::function_ref<llvm::Value*(unsigned lane)>;

/// Returns an array with a vector for each field.
llvm::Value* loadRecords(Lanes& lanes, LanePointer pointerOf, llvm::Type* field, unsigned count);

/// `fields` is an array with a vector for each.
void storeRecords(Lanes& lanes, LanePointer pointerOf, llvm::Value* fields);

}  // namespace smelt::cpu
