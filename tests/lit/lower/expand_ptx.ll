; RUN: smelt-opt --passes=expand-ptx %s | FileCheck %s
; RUN: not smelt-opt --passes=expand-ptx,check-supported %s 2>&1 | FileCheck %s --check-prefix=ERROR

; CHECK-NOT: asm sideeffect
; CHECK: br i1 {{.*}}, label %guarded, label %next
; CHECK: guarded:
; CHECK: add i32 {{.*}}, 7
define i32 @f(i32 %x) {
  %y = call i32 asm sideeffect "{ .reg .pred p; setp.eq.u32 p, $0, 0; @p add.u32 $0, $0, 7; }", "=r,0"(i32 %x)
; ERROR: error: inline PTX: 'mul.lo.odd.u32' is not supported with .odd
  %z = call i32 asm sideeffect "mul.lo.odd.u32 $0, $1, 3;", "=r,r"(i32 %y)
  ret i32 %z
}
