; RUN: smelt-opt --passes=lock-wide-atomics --target=metal %s | FileCheck %s -DLANES=warp
; RUN: smelt-opt --passes=lock-wide-atomics --target=minimal %s | FileCheck %s -DLANES=thread
; RUN: smelt-opt --passes=lock-wide-atomics --target=native %s | FileCheck %s --check-prefix=NATIVE

; NATIVE-NOT: __smelt_
@total = addrspace(3) global double undef

; CHECK: call void @__smelt_clear_shared_locks()
define ptx_kernel void @k(ptr %global, i1 %which) {
; CHECK: @__smelt_global_lock(
; CHECK: @__smelt_update_by_[[LANES]](ptr %global,
  %wide = atomicrmw add ptr %global, i64 1 monotonic
; CHECK-NOT: @__smelt_global_lock(
; CHECK: @__smelt_shared_lock(
; CHECK: @__smelt_update_by_[[LANES]](
  %real = atomicrmw fadd ptr addrspace(3) @total, double 1.0 monotonic
  %either = select i1 %which, ptr %global, ptr addrspacecast (ptr addrspace(3) @total to ptr)
; CHECK: @__smelt_is_in_space(ptr %either, i32 3)
; CHECK: @__smelt_update_by_[[LANES]](ptr %either,
  %swap = cmpxchg ptr %either, i64 0, i64 1 monotonic monotonic
; CHECK: atomicrmw add ptr %global, i32 1
  %narrow = atomicrmw add ptr %global, i32 1 monotonic
  ret void
}
