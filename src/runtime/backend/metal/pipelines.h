#pragma once

#include <mutex>
#include <unordered_map>

#include "runtime/backend/backend.h"
#include "runtime/backend/metal/objects.h"

namespace smelt::runtime::metal {

using Library = Owned<id<MTLLibrary>>;

/// These two fail loudly, with Metal's message and `name`.
Library compileLibrary(id<MTLDevice> device, const std::string& source, const std::string& name);
Owned<id<MTLComputePipelineState>> buildState(id<MTLDevice> device, id<MTLFunction> function,
                                              uint32_t threads, const std::string& name);

struct MetalPipeline final : Pipeline {
  std::string name;  ///< The kernel's, demangled.
  std::shared_ptr<const Library> library;
  Owned<id<MTLComputePipelineState>> state;
  uint32_t threads = 0;
  uint32_t inlineBytes = 0;
  uint32_t threadgroupBytes = 0;
};

/// Compiles each form once, and specialises it for each recipe. Metal keeps both results on disk.
class PipelineBuilder {
 public:
  PipelineBuilder(id<MTLDevice> device, const DeviceInfo& info) : device_(device), info_(info) {}

  /// Fails loudly unless Metal would really run a block of the recipe.
  std::unique_ptr<Pipeline> build(const PipelineRecipe& recipe);

 private:
  std::shared_ptr<const Library> libraryOf(const image::Code& code, const std::string& name);
  void checkLimits(const MetalPipeline& pipeline) const;

  id<MTLDevice> device_;
  const DeviceInfo& info_;
  std::mutex mutex_;
  /// Weak, because another form may come to lie at the address of one that has been unloaded.
  std::unordered_map<const image::Code*, std::weak_ptr<const Library>> libraries_;
};

}  // namespace smelt::runtime::metal
