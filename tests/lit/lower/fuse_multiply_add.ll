; RUN: smelt-opt --passes=fuse-multiply-add %s | FileCheck %s

; CHECK-LABEL: @difference
; CHECK: %[[NEGATED:.*]] = fneg float %a
; CHECK: %fused = call contract float @llvm.fmuladd.f32(float %[[NEGATED]], float %b, float %c)
define void @difference(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %fused = fsub contract float %c, %product
  ret void
}

; CHECK-LABEL: @neededAnyway
; CHECK-NOT: fmuladd
; CHECK: ret
define void @neededAnyway(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %may = fsub contract float %c, %product
  %mayNot = fadd float %product, %c
  ret void
}

; CHECK-LABEL: @commonFactor
; CHECK-NOT: fneg float %{{[xy]}}
; CHECK: fneg float %scale
; CHECK: fneg float %scale
define void @commonFactor(float %x, float %y, float %scale, float %c) {
  %first = fmul contract float %x, %scale
  %second = fmul contract float %y, %scale
  %u = fsub contract float %c, %first
  %v = fsub contract float %c, %second
  ret void
}

; CHECK-LABEL: @constantFactor
; CHECK: %[[ADDEND:.*]] = fmul contract float %c, -3.0
; CHECK: @llvm.fmuladd.f32(float %a, float %b, float %[[ADDEND]])
define void @constantFactor(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %triple = fmul contract float %c, 3.0
  %fused = fsub contract float %product, %triple
  ret void
}
