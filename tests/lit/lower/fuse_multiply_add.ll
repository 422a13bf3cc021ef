; RUN: smelt-opt --passes=fuse-multiply-add %s | FileCheck %s

; CHECK: %[[NEGATED:.*]] = fneg float %a
; CHECK: %fused = call contract float @llvm.fmuladd.f32(float %[[NEGATED]], float %b, float %c)
; CHECK: %kept = fadd float %product, %c
define void @f(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %fused = fsub contract float %c, %product
  %kept = fadd float %product, %c
  ret void
}
