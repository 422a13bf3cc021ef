// Finds a device variable by a string, as programs for CUDA 4 and earlier do.
#include <cuda_runtime_api.h>

#include <cstring>

#include "runtime/core/registry.h"

using smelt::runtime::Registry;

const void* __smeltSymbolNamed(const char* text, size_t capacity) {
  Registry& registry = Registry::instance();
  if (registry.find(Registry::Kind::Variable, text)) return text;
  const void* variable = registry.variableNamed({text, strnlen(text, capacity)});
  return variable != nullptr ? variable : text;
}
