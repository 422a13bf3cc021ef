; RUN: smelt-opt --passes=simplify-booleans %s | FileCheck %s

; CHECK: %number = select i1 %flag, i32 -1, i32 0
; CHECK: and i32 %number, 1
; CHECK: %low = icmp ne
define i1 @f(i1 %flag) {
  %number = sext i1 %flag to i32
  %low = trunc i32 %number to i1
  ret i1 %low
}
