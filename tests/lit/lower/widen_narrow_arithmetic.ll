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
