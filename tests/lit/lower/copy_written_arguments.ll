; RUN: smelt-opt --passes=copy-written-arguments %s | FileCheck %s

; CHECK-NOT: %read.copy
; CHECK: %written.copy = alloca i64
; CHECK: load i64, ptr %read
; CHECK: store i64 %value, ptr %written.copy
define ptx_kernel void @kernel(ptr byval(i64) %read, ptr byval(i64) %written) {
  %value = load i64, ptr %read
  store i64 %value, ptr %written
  ret void
}
