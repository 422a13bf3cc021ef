#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "shader/shader.h"

namespace standin {

struct Pipeline {
  std::shared_ptr<const shader::Function> function;
  std::string label;
  /// In a request, 0 leaves the choice to the compiler.
  uint64_t maxThreads = 0;
  bool promisesWholeSimdGroups = false;

  const shader::Kernel& kernel() const { return *function->kernel; }
};

shader::Result<Pipeline> buildPipeline(Pipeline request);

}  // namespace standin
