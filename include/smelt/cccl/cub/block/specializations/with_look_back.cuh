// CUB calls a tile's look-back from one warp. Ours pauses the block, so all of it must call.
#pragma once

#include <cub/config.cuh>

CUB_NAMESPACE_BEGIN

template <class, class, class, int, class>
struct TilePrefixCallbackOp;

namespace detail {

template <class _Scan, class _Type>
struct __WithLookBack : _Scan {
  using _Scan::_Scan;
  using _Scan::ExclusiveScan;
  using _Scan::InclusiveScan;

  template <class _Combine, class _Total, class _Other, class _State, int _Arch, class _Delay>
  __device__ void ExclusiveScan(
      _Type __input, _Type& __output, _Combine __combine,
      TilePrefixCallbackOp<_Total, _Other, _State, _Arch, _Delay>& __tile) {
    _Type __total;
    _Scan::ExclusiveScan(__input, __output, __combine, __total);
    const _Type __prefix = __tile.__lookBack(__total);
    __output = this->linear_tid == 0 ? __prefix : _Type(__combine(__prefix, __output));
  }

  template <class _Combine, class _Total, class _Other, class _State, int _Arch, class _Delay>
  __device__ void InclusiveScan(
      _Type __input, _Type& __output, _Combine __combine,
      TilePrefixCallbackOp<_Total, _Other, _State, _Arch, _Delay>& __tile) {
    _Type __total;
    _Scan::InclusiveScan(__input, __output, __combine, __total);
    const _Type __prefix = __tile.__lookBack(__total);
    __output = __combine(__prefix, __output);
  }
};

}  // namespace detail

CUB_NAMESPACE_END
