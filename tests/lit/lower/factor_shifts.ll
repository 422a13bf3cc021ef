; RUN: smelt-opt --passes=factor-shifts %s | FileCheck %s

; CHECK: %[[BIT:.*]] = select i1 %isSet, i32 8, i32 0
; CHECK: %placed = shl i32 %[[BIT]], %i
; If the sum may wrap, %i may be beyond the width.
; CHECK: %kept = shl i32 %bit, %wrapping
define void @f(i1 %isSet, i32 %i) {
  %bit = zext i1 %isSet to i32
  %position = add nuw i32 %i, 3
  %placed = shl i32 %bit, %position
  %wrapping = add i32 %i, 3
  %kept = shl i32 %bit, %wrapping
  ret void
}
