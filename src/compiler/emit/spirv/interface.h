// Declares, on first use, what a kernel's functions share: constants, built-ins and memory.
#pragma once

#include "compiler/emit/spirv/writer.h"
#include "image/launch_abi.h"

namespace smelt::spirv {

class Interface {
 public:
  Interface(Writer& writer, const shader::Function& kernel, uint32_t argumentBytes);

  Id pipelineConstant(image::PipelineConstant which);
  Id builtIn(spv::BuiltIn which, shader::Type type);

  /// The push constants: a block that holds an array of words.
  Id arguments();

  /// Shared memory as an array of `element`; inside a block if there are several such views.
  Id sharedArray(shader::Type element);
  [[nodiscard]] bool hasSharedViews() const { return hasSharedViews_; }

  /// The type of a pointer to device memory that holds a block with one `element`; for MoltenVK,
  /// with an array of one. `sharing` decides the block's decorations.
  Id devicePointer(shader::Type element, shader::Sharing sharing);

  /// Whether threads may pass data to one another through device memory.
  [[nodiscard]] bool sharesDeviceMemory() const { return sharesDeviceMemory_; }

 private:
  Id blockOf(Id member);
  Id laidOutArray(shader::Type element, Id length);

  Writer& writer_;
  uint32_t argumentBytes_;
  bool hasSharedViews_ = false;
  bool sharesDeviceMemory_ = false;
  Id arguments_ = 0;
  std::map<image::PipelineConstant, Id> pipelineConstants_;
  std::map<spv::BuiltIn, Id> builtIns_;
  std::map<shader::Type, Id> sharedArrays_;
  std::map<std::pair<shader::Type, shader::Sharing>, Id> devicePointers_;
};

}  // namespace smelt::spirv
