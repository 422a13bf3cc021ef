// Chooses CUB's sort of three launches a digit, in which no block waits for another, and tiles
// that fit in an Apple GPU's shared memory.
#pragma once

// These use the name too, for policies of their own.
#include <cub/agent/agent_radix_sort_downsweep.cuh>
#include <cub/agent/agent_radix_sort_histogram.cuh>
#include <cub/agent/agent_radix_sort_onesweep.cuh>
#include <cub/agent/agent_radix_sort_upsweep.cuh>
#include <cub/agent/agent_scan.cuh>
#include <cub/util_device.cuh>

#define policy_hub __nvidia_policy_hub
#include_next <cub/device/dispatch/tuning/tuning_radix_sort.cuh>
#undef policy_hub

CUB_NAMESPACE_BEGIN
namespace detail {
namespace radix {

template <class _Key, class _Value, class _Offset>
struct policy_hub {
  using __Nvidia = __nvidia_policy_hub<_Key, _Value, _Offset>;

  template <int _Bits>
  using __Pass =
      AgentRadixSortDownsweepPolicy<128, 11, typename __Nvidia::DominantT, BLOCK_LOAD_TRANSPOSE,
                                    LOAD_DEFAULT, RADIX_RANK_MEMOIZE, BLOCK_SCAN_WARP_SCANS, _Bits>;

  struct MaxPolicy : __Nvidia::Policy700 {
    static constexpr bool ONESWEEP = false;

    using ActivePolicy = MaxPolicy;
    using ScanPolicy = AgentScanPolicy<256, 7, _Offset, BLOCK_LOAD_TRANSPOSE, LOAD_DEFAULT,
                                       BLOCK_STORE_TRANSPOSE, BLOCK_SCAN_WARP_SCANS>;
    using DownsweepPolicy = __Pass<5>;
    using AltDownsweepPolicy = __Pass<4>;
    using UpsweepPolicy = DownsweepPolicy;
    using AltUpsweepPolicy = AltDownsweepPolicy;
    using SingleTilePolicy = DownsweepPolicy;
    using SegmentedPolicy = DownsweepPolicy;
    using AltSegmentedPolicy = AltDownsweepPolicy;

    template <class _Dispatch>
    CUB_RUNTIME_FUNCTION static cudaError_t Invoke(int, _Dispatch& __dispatch) {
      return __dispatch.template Invoke<MaxPolicy>();
    }
  };
};

}  // namespace radix
}  // namespace detail
CUB_NAMESPACE_END
