// What the compiler and the lock-based 64-bit atomics agree on.
#pragma once

#include <stdint.h>

namespace smelt {

enum class WideUpdate : uint32_t {
  Exchange,
  CompareExchange,
  Add,
  Sub,
  And,
  Nand,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax,
  FAdd,
  FSub,
  FMin,
  FMax,
};

}  // namespace smelt
