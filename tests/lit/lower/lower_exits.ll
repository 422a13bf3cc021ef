; RUN: smelt-opt --passes=lower-exits %s | FileCheck %s

; CHECK: {{^}}define
; CHECK-NEXT: ret void
declare void @__smelt_exit()
define ptx_kernel void @kernel(ptr %out) {
  call void @__smelt_exit()
  store i32 1, ptr %out
  ret void
}
