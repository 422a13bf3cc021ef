; RUN: smelt-opt --passes=lower-arguments %s | FileCheck %s

; CHECK: load i8, {{.*}} @smelt.arguments, i64 64)
; CHECK: kernel: parameters at 64 72 80,
define ptx_kernel void @kernel(i8 %byte, ptr %out, ptr byval([4 x float]) align 16 %vector) {
  store i8 %byte, ptr %out
  ret void
}
