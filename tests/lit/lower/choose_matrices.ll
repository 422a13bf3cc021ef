; RUN: smelt-opt --passes=choose-matrices --target=native %s | FileCheck %s
; RUN: smelt-opt --passes=choose-matrices --target=cpu %s | FileCheck %s --check-prefix=CPU

declare i32 @__smelt_matrix_rows()
declare void @onHardware()
declare void @byShuffles()

; CHECK-LABEL: @plain
; CHECK: call void @onHardware
; CHECK-NOT: call void @byShuffles
; CPU-LABEL: @plain
; CPU-NOT: call void @onHardware
; CPU: call void @byShuffles
define ptx_kernel void @plain() {
  %rows = call i32 @__smelt_matrix_rows()
  %has = icmp eq i32 %rows, 16
  br i1 %has, label %hardware, label %shuffles
hardware:
  call void @onHardware()
  ret void
shuffles:
  call void @byShuffles()
  ret void
}

; CHECK-LABEL: @spinning
; CHECK: store i32 0
define ptx_kernel void @spinning(ptr addrspace(1) %flag) {
entry:
  br label %wait
wait:
  %seen = load volatile i32, ptr addrspace(1) %flag
  %ready = icmp ne i32 %seen, 0
  br i1 %ready, label %done, label %wait
done:
  %rows = call i32 @__smelt_matrix_rows()
  store i32 %rows, ptr addrspace(1) %flag
  ret void
}
