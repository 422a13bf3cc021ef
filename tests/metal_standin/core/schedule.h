// Finds the least helpful order in which a GPU may run some steps.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace standin {

/// Something that orders work: a tracked buffer, a fence or an encoder. A step follows the earlier
/// steps with a claim on the same thing, unless both claims are shared.
struct Claim {
  const void* thing = nullptr;
  bool isExclusive = true;
};

using Claims = std::vector<Claim>;

/// The steps' indices, always taking the last step that is free to run.
std::vector<size_t> schedule(std::span<const Claims* const> steps);

}  // namespace standin
