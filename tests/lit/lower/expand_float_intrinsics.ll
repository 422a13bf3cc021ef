; RUN: smelt-opt --passes=expand-float-intrinsics %s | FileCheck %s

; CHECK: %[[LESS:.*]] = fcmp olt float %x, %y
; CHECK: %notLess = xor i1 %[[LESS]], true
; CHECK: call float @llvm.maxnum.f32(float %x, float 0.0
; CHECK: %whole = select i1 {{.*}}, i32 -1,
define void @f(float %x, float %y) {
  %notLess = fcmp uge float %x, %y
  %whole = call i32 @llvm.fptoui.sat.i32.f32(float %x)
  ret void
}
