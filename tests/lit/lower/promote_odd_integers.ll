; RUN: smelt-opt --passes=promote-odd-integers %s | FileCheck %s

; CHECK: %[[SUM:.*]] = add i32
; CHECK: and i32 %[[SUM]], 16777215
; CHECK-NOT: i24
define i32 @f(i32 %x) {
  %odd = trunc i32 %x to i24
  %sum = add i24 %odd, 5
  %result = zext i24 %sum to i32
  ret i32 %result
}
