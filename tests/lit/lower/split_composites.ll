; RUN: smelt-opt --passes=split-composites %s | FileCheck %s

; CHECK: %[[PRODUCT:.*]] = fmul float %x, 3.0
; CHECK-NOT: <2 x
; CHECK: ret float %[[PRODUCT]]
define float @f(float %x) {
  %vector = insertelement <2 x float> zeroinitializer, float %x, i32 1
  %scaled = fmul <2 x float> %vector, <float 2.0, float 3.0>
  %second = extractelement <2 x float> %scaled, i32 1
  ret float %second
}
