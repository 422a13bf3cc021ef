; RUN: smelt-opt --passes=restore-offsets %s | FileCheck %s

; CHECK: %last = or disjoint i32 %first, 7
; The mask also clears bits that are not known to be zero.
; CHECK: %other = or i32 %any, 7
define void @f(i8 %narrow, i32 %any) {
  %x = zext i8 %narrow to i32
  %first = and i32 %x, 248
  %last = or i32 %x, 7
  %part = and i32 %any, 248
  %other = or i32 %any, 7
  ret void
}
