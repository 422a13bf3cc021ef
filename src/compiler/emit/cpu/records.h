// Moves a record of 2 or 4 fields for each lane with one access, which costs far less than a gather
// or scatter for each field.
#pragma once

#include "compiler/emit/cpu/lanes.h"

namespace smelt::cpu {

/// Returns an array with a vector for each field.
llvm::Value* loadRecords(Lanes& lanes, llvm::Value* pointers, llvm::Type* field, unsigned count);

/// `fields` is an array with a vector for each.
void storeRecords(Lanes& lanes, llvm::Value* pointers, llvm::Value* fields);

}  // namespace smelt::cpu
