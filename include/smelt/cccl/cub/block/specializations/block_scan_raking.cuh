#pragma once

#define BlockScanRaking __PlainBlockScanRaking
#include_next <cub/block/specializations/block_scan_raking.cuh>
#undef BlockScanRaking

#include "with_look_back.cuh"

CUB_NAMESPACE_BEGIN
namespace detail {

template <class _Type, int _X, int _Y, int _Z, bool _Memoize>
using BlockScanRaking = __WithLookBack<__PlainBlockScanRaking<_Type, _X, _Y, _Z, _Memoize>, _Type>;

}  // namespace detail
CUB_NAMESPACE_END
