; RUN: smelt-opt --passes=expand-integer-intrinsics %s | FileCheck %s

; CHECK-COUNT-2: call i32 @llvm.ctpop.i32
; CHECK: %[[SUM:.*]] = add i32 %x, 7
; CHECK: %clamped = or i32 %[[SUM]],
; CHECK: %least = call i32 @llvm.umin
define void @f(i64 %wide, i32 %x) {
  %ones = call i64 @llvm.ctpop.i64(i64 %wide)
  %clamped = call i32 @llvm.uadd.sat.i32(i32 %x, i32 7)
  %least = call i32 @llvm.umin.i32(i32 %x, i32 7)
  ret void
}

; CHECK-LABEL: @narrow_saturation_has_no_comparison(
; CHECK-NOT: icmp
; CHECK: ashr i8 %{{.*}}, 7
define i8 @narrow_saturation_has_no_comparison(i8 %x, i8 %y) {
  %sum = call i8 @llvm.uadd.sat.i8(i8 %x, i8 %y)
  ret i8 %sum
}

; CHECK-LABEL: @wide_saturation_has_no_comparison(
; CHECK-NOT: icmp
; CHECK: ashr i64 %{{.*}}, 63
; CHECK-NOT: icmp
; CHECK: ret i64
define i64 @wide_saturation_has_no_comparison(i64 %x, i64 %y) {
  %sum = call i64 @llvm.uadd.sat.i64(i64 %x, i64 %y)
  %difference = call i64 @llvm.usub.sat.i64(i64 %sum, i64 %x)
  ret i64 %difference
}
