#pragma once

#include "runtime/backend/backend.h"
#include "runtime/backend/cpu/thread_pool.h"

namespace smelt::runtime::cpu {

/// The task that runs a grid; its items are the blocks.
Task kernelTask(const PipelineRecipe& recipe, Dimensions blocks,
                std::span<const std::byte> arguments);

}  // namespace smelt::runtime::cpu
