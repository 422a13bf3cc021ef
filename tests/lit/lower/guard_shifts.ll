; RUN: smelt-opt --passes=guard-shifts %s | FileCheck %s

; CHECK-LABEL: @unknown(
; CHECK-DAG: icmp ule i32 %amount, 31
; CHECK: select i1 {{.*}}, i32 0
define i32 @unknown(i32 %amount) {
  %shifted = shl i32 1, %amount
  ret i32 %shifted
}

; CHECK-LABEL: @counted(
; CHECK-NOT: select
define i32 @counted() {
entry:
  br label %loop
loop:
  %bit = phi i32 [ 0, %entry ], [ %next, %loop ]
  %shifted = shl i32 1, %bit
  %next = add i32 %bit, 1
  %done = icmp eq i32 %next, 32
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %shifted
}
