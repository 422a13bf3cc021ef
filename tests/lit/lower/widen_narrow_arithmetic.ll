; RUN: smelt-opt --passes=widen-narrow-arithmetic %s | FileCheck %s

; CHECK: zext i16 %x to i32
; CHECK: sub i32 0,
; CHECK: %negated = trunc
; CHECK: sext i16 %negated to i32
; CHECK: %isPositive = icmp sgt i32
define i1 @f(i16 %x) {
  %negated = sub i16 0, %x
  %isPositive = icmp sgt i16 %negated, 0
  ret i1 %isPositive
}

; CHECK-LABEL: @hides_a_negation(
; CHECK: %[[ZERO:.*]] = lshr i32 %{{.*}}, 31
; CHECK: sub i32 %[[ZERO]],
define ptx_kernel void @hides_a_negation(i16 %x, ptr %out) {
  %negated = sub i16 0, %x
  store i16 %negated, ptr %out
  ret void
}
