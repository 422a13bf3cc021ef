// Clang, LLVM and our own passes recurse as deeply as the source nests.
#pragma once

#include <future>

#include <llvm/Support/thread.h>

namespace smelt {

/// Enough for all that the limits on nesting let through. Only what is used takes memory.
inline constexpr std::optional<unsigned> largeStackBytes = 256U << 20;

/// Returns or throws what `work` does, which runs on a thread with such a stack.
template <class Work>
auto onLargeStack(const Work& work) {
  std::packaged_task<decltype(work())()> task(work);
  llvm::thread(largeStackBytes, [&] { task(); }).join();
  return task.get_future().get();
}

}  // namespace smelt
