; RUN: smelt-opt --passes=check-matrix-layout %s | FileCheck %s

declare <4 x float> @__smelt_multiply_16x8x16()

; CHECK-LABEL: @with
; CHECK-NEXT: call void @__smelt_check_matrix_layout()
define ptx_kernel void @with() {
  %product = call <4 x float> @__smelt_multiply_16x8x16()
  ret void
}

; CHECK-LABEL: @without
; CHECK-NEXT: ret void
define ptx_kernel void @without() {
  ret void
}
