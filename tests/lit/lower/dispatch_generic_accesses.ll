; RUN: smelt-opt --passes=dispatch-generic-accesses %s | FileCheck %s

; CHECK: call i1 @__smelt_is_in_space(ptr %either, i32 3)
; CHECK: load i32, ptr addrspace(3)
; CHECK: load i32, ptr addrspace(1)
; CHECK: %[[VALUE:.*]] = phi i32
; CHECK-NEXT: store i32 %[[VALUE]], ptr %global
@tile = addrspace(3) global i32 undef
define ptx_kernel void @kernel(ptr %global, i1 %choice) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %either = select i1 %choice, ptr %shared, ptr %global
  %value = load i32, ptr %either
  store i32 %value, ptr %global
  ret void
}

; CHECK-LABEL: @swaps
; CHECK: cmpxchg ptr addrspace(3)
; CHECK: cmpxchg ptr addrspace(1)
; CHECK: %[[OLD:.*]] = phi i32
; CHECK-NEXT: store i32 %[[OLD]], ptr %global
define ptx_kernel void @swaps(ptr %global, i1 %choice) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %either = select i1 %choice, ptr %shared, ptr %global
  %pair = cmpxchg ptr %either, i32 0, i32 1 monotonic monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  store i32 %old, ptr %global
  ret void
}
