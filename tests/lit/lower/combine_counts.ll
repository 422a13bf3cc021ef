; RUN: smelt-opt --passes=combine-counts --target=native %s | FileCheck %s --check-prefixes=CHECK,WARPS
; RUN: smelt-opt --passes=combine-counts --target=portable %s | FileCheck %s --check-prefixes=CHECK,ALONE

@tally = addrspace(3) global i32 undef

define ptx_kernel void @k(ptr %global) {
; CHECK: atomicrmw add ptr %global, i32 1
  %up = atomicrmw uinc_wrap ptr %global, i32 -1 monotonic
; CHECK: atomicrmw add ptr %global, i32 -1
  %down = atomicrmw udec_wrap ptr %global, i32 -1 monotonic
; WARPS: @__smelt_count_by_warp(ptr %global, i64 {{.*}}, i32 17, i32 1)
; ALONE: atomicrmw udec_wrap ptr %global, i32 17
  %wrapping = atomicrmw udec_wrap ptr %global, i32 17 monotonic
; CHECK: atomicrmw uinc_wrap ptr addrspace(3) @tally, i32 17
  %shared = atomicrmw uinc_wrap ptr addrspace(3) @tally, i32 17 monotonic
  ret void
}
