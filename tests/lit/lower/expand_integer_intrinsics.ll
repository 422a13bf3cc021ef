; RUN: smelt-opt --passes=expand-integer-intrinsics %s | FileCheck %s

; CHECK-COUNT-2: call i32 @llvm.ctpop.i32
; CHECK: %[[SUM:.*]] = add i32 %x, 7
; CHECK: icmp ult i32 %[[SUM]], %x
; CHECK: %least = call i32 @llvm.umin
define void @f(i64 %wide, i32 %x) {
  %ones = call i64 @llvm.ctpop.i64(i64 %wide)
  %clamped = call i32 @llvm.uadd.sat.i32(i32 %x, i32 7)
  %least = call i32 @llvm.umin.i32(i32 %x, i32 7)
  ret void
}
