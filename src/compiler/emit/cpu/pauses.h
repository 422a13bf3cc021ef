// Lets a group of threads pause, while other groups catch up.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace smelt::cpu {

/// Where a group is. Between these two lie the yields, and from `firstBarrier` on the barriers.
inline constexpr uint32_t notStarted = 0;
inline constexpr uint32_t finished = ~0U;
inline constexpr uint32_t firstBarrier = 1U << 30;

enum class Pause : uint8_t {
  Yield,    ///< Gives the other groups a turn.
  Barrier,  ///< Lasts until no group is left at a yield.
};

void markPause(llvm::IRBuilderBase& builder, Pause kind);

/// Has the function return the number of each pause that it reaches, and begin after `lastPause`.
/// Its local arrays, and the values that outlast a pause, move to `frame`. Returns the frame's
/// size, or nothing if there is no pause.
std::optional<uint64_t> splitAtPauses(llvm::Function& function, llvm::Argument* frame,
                                      llvm::Value* lastPause);

}  // namespace smelt::cpu
