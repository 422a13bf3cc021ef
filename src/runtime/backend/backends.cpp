#include "runtime/backend/backend.h"
#include "runtime/backend/cpu/adapter.h"
#include "runtime/backend/metal/adapter.h"
#include "runtime/backend/vulkan/adapter.h"

namespace smelt::runtime {

std::span<const Backend> backends() {
  static constexpr Backend all[] = {
      {"metal", metal::findAdapters},
      {"vulkan", vulkan::findAdapters},
      {"cpu", cpu::findAdapters},
  };
  return all;
}

}  // namespace smelt::runtime
