; RUN: smelt-opt --passes=expand-float-intrinsics %s | FileCheck %s

; CHECK: %[[LESS:.*]] = fcmp olt float %x, %y
; CHECK: %notLess = xor i1 %[[LESS]], true
; CHECK: call float @llvm.maxnum.f32(float %x, float 0.0
; CHECK: %[[CLAMPED:.*]] = select i1 {{.*}}, i32 -1,
; NVIDIA's hardware saturates by itself.
; CHECK: %[[DIRECT:.*]] = fptoui float %x to i32
; CHECK: %whole = select i1 {{.*}}, i32 %[[DIRECT]], i32 %[[CLAMPED]]
define void @f(float %x, float %y) {
  %notLess = fcmp uge float %x, %y
  %whole = call i32 @llvm.fptoui.sat.i32.f32(float %x)
  ret void
}

; The bits of a NaN must survive.
; CHECK-LABEL: @signs
; CHECK: %[[BITS:.*]] = bitcast double %x to i64
; CHECK: %[[MAGNITUDE:.*]] = and i64 %[[BITS]], 9223372036854775807
; CHECK: %bits = xor i64 %[[MAGNITUDE]], -9223372036854775808
define i64 @signs(double %x) {
  %magnitude = call double @llvm.fabs.f64(double %x)
  %negated = fneg double %magnitude
  %bits = bitcast double %negated to i64
  ret i64 %bits
}
