#pragma once

#include <map>

#include "runtime/backend/metal/pipelines.h"
#include "runtime/backend/row_plan.h"

namespace smelt::runtime::metal {

/// The kernel that runs a RowPlan, built in each of its forms when that is first needed.
class RowKernel {
 public:
  enum class Job : uint8_t { Copy, Fill };

  explicit RowKernel(PipelineBuilder& builder) : builder_(builder) {}

  const Pipeline& pipeline(Job job, uint32_t unitBytes);

 private:
  struct Built {
    image::Kernel kernel;
    std::unique_ptr<Pipeline> pipeline;
  };

  PipelineBuilder& builder_;
  std::map<std::pair<Job, uint32_t>, Built> built_;
};

}  // namespace smelt::runtime::metal
