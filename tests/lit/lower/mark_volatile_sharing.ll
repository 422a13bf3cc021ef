; RUN: smelt-opt --passes=mark-volatile-sharing %s | FileCheck %s

; CHECK: {{^}}define
; CHECK-NEXT: load volatile i32, ptr %global
; CHECK-NEXT: @__smelt_converge
; CHECK-NEXT: store volatile
; CHECK-NEXT: @__smelt_converge
@shared = addrspace(3) global i32 undef
define ptx_kernel void @kernel(ptr %global) {
  %value = load volatile i32, ptr %global
  store volatile i32 %value, ptr addrspace(3) @shared
  ret void
}
