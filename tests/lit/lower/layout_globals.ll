; RUN: smelt-opt --passes=layout-globals %s | FileCheck %s

; CHECK: %[[BASE:.*]] = load ptr, {{.*}} @smelt.arguments
; CHECK: getelementptr i8, ptr %[[BASE]], i64 16
; CHECK: symbol pointer at 0, size 8
; CHECK: symbol zeros at 16, size 400
; CHECK: relocation at 0
@zeros = addrspace(1) global [100 x i32] zeroinitializer
@pointer = addrspace(1) global ptr addrspace(1) @zeros
define ptx_kernel void @kernel() {
  store i32 1, ptr addrspace(1) @zeros
  ret void
}
