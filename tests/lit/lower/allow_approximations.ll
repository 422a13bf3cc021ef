; RUN: smelt-opt --passes=allow-approximations --fast-math %s | FileCheck %s
; RUN: smelt-opt --passes=allow-approximations %s | FileCheck %s --check-prefix=EXACT

; CHECK: fdiv afn float
; CHECK: call afn float @llvm.sqrt
; CHECK: fdiv double
; EXACT-NOT: afn
define void @f(float %x, double %y) {
  %quotient = fdiv float 1.0, %x
  %root = call float @llvm.sqrt.f32(float %x)
  %wide = fdiv double 1.0, %y
  ret void
}
