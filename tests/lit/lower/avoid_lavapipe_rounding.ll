; RUN: smelt-opt --passes=avoid-lavapipe-rounding --target=portable %s | FileCheck %s

; CHECK: call double @llvm.floor
; CHECK: %wide = call double @llvm.copysign
; CHECK: %narrow = call float @llvm.trunc
define void @f(double %x, float %y) {
  %wide = call double @llvm.trunc.f64(double %x)
  %narrow = call float @llvm.trunc.f32(float %y)
  ret void
}
