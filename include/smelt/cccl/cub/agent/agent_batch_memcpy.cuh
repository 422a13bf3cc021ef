// This agent calls its look-back from one warp, and not through BlockScan.
#pragma once

#include <cub/agent/single_pass_scan_operators.cuh>

#define blev_buffer_prefix_op(...) \
  __SMELT_LOOK_BACK_EARLY(blev_buffer_prefix_op, size_class_agg.Get(BLEV_SIZE_CLASS), __VA_ARGS__)
#include_next <cub/agent/agent_batch_memcpy.cuh>
#undef blev_buffer_prefix_op
