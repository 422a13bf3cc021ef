// Copies between shared memory and the state that a block keeps across a grid sync.
#include "support.h"

namespace smelt {
namespace {

/// With `together`, every thread of the block calls this, and copies a part.
template <class Unit>
INLINE void copy(Unit* to, const Unit* from, uint32_t bytes, bool together) {
  const unsigned step =
      together ? __smelt_pipeline_constant(image::PipelineConstant::ThreadsPerBlock) : 1;
#pragma nounroll
  for (unsigned i = together ? __smelt_thread_rank() : 0; i * sizeof(Unit) < bytes; i += step)
    to[i] = from[i];
}

}  // namespace

EXPORT void __smelt_copy_words(uint32_t* to, const uint32_t* from, uint32_t bytes,
                               uint32_t together) {
  copy(to, from, bytes, together != 0);
}

EXPORT void __smelt_copy_bytes(uint8_t* to, const uint8_t* from, uint32_t bytes,
                               uint32_t together) {
  copy(to, from, bytes, together != 0);
}

}  // namespace smelt
