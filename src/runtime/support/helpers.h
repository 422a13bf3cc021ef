#pragma once

#include <cstdint>
#include <functional>

namespace smelt::runtime {

/// Calls `work` here, and at the same time on up to `count` other threads, so each call must take
/// what is left to do. Returns, or throws what a call threw, once all that began have ended.
void runWithHelpers(uint32_t count, const std::function<void()>& work);

}  // namespace smelt::runtime
