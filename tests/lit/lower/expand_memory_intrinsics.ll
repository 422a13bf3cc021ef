; RUN: smelt-opt --passes=expand-memory-intrinsics %s | FileCheck %s

; CHECK-LABEL: @short(
; CHECK-NOT: br
; CHECK: store
; CHECK-NOT: @llvm.memcpy
; CHECK: ret void
define void @short(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @variable(
; CHECK: phi
; CHECK: store i8 7
define void @variable(ptr %to, i64 %bytes) {
  call void @llvm.memset.p0.i64(ptr %to, i8 7, i64 %bytes, i1 false)
  ret void
}
