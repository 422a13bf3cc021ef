#include "runtime/core/workspace.h"

#include <algorithm>
#include <bit>

namespace smelt::runtime {

Workspace::Loan Workspace::lend(const PipelineRecipe& recipe, uint64_t blocks) {
  const image::Code& code = *recipe.code;
  if (!code.takesLocks && !code.sharedInWorkspace) return {};
  Loan loan;
  uint64_t slotsBytes = 0;
  if (code.sharedInWorkspace) {
    loan.maxBlocks = std::min<uint64_t>(blocks, maxSlotsBytes / recipe.sharedBytes);
    slotsBytes = std::bit_ceil(loan.maxBlocks * recipe.sharedBytes);
  }
  const std::scoped_lock lock(mutex_);
  if (!block_ || slotsBytes > slotsBytes_) grow(slotsBytes);
  loan.block = block_;
  return loan;
}

void Workspace::grow(uint64_t slotsBytes) {
  const Block block = heap_.allocate(locksBytes + slotsBytes);
  queue_.enqueue([block](Device& device) { device.fill(*block, 0, {locksBytes}); }, Start::Lazily);
  block_ = block;
  slotsBytes_ = slotsBytes;
}

}  // namespace smelt::runtime
