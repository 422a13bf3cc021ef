// This agent calls its look-back from one warp, and not through BlockScan.
#pragma once

#include <cub/agent/single_pass_scan_operators.cuh>

#define prefix_op(...) __SMELT_LOOK_BACK_EARLY(prefix_op, tile_aggregate, __VA_ARGS__)
#include_next <cub/agent/agent_rle.cuh>
#undef prefix_op
