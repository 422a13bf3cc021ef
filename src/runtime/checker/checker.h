// The checker behind --check, as the rest of the runtime sees it. docs/trust.md says what it finds.
#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime::checker {

class Allocations;

/// For a program that has checked kernels. It must come before the device is chosen.
void turnOn();
bool isOn();

/// Adds to a checked kernel's arguments what the checker must know of its launch. Fails loudly
/// without `allocations`.
void describeLaunch(std::vector<std::byte>& arguments, Allocations* allocations,
                    uint32_t dynamicSharedBytes);

/// Runs blocks of a checked kernel, as its image::CpuKernel would.
void runBlocks(const PipelineRecipe& recipe, const image::CpuWorker& worker, uint64_t firstBlock,
               uint64_t endBlock);

}  // namespace smelt::runtime::checker
