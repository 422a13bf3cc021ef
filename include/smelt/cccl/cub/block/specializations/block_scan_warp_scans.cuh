#pragma once

#define BlockScanWarpScans __PlainBlockScanWarpScans
#include_next <cub/block/specializations/block_scan_warp_scans.cuh>
#undef BlockScanWarpScans

#include "with_look_back.cuh"

CUB_NAMESPACE_BEGIN
namespace detail {

template <class _Type, int _X, int _Y, int _Z>
using BlockScanWarpScans = __WithLookBack<__PlainBlockScanWarpScans<_Type, _X, _Y, _Z>, _Type>;

}  // namespace detail
CUB_NAMESPACE_END
