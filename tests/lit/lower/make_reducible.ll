; RUN: smelt-opt --passes=make-reducible %s | FileCheck %s

; Both entries get one header, and the value that %second sends to %first survives.
; CHECK: first:
; CHECK-NEXT: %tripled = mul i32 %[[A:[^,]*]], 3
; CHECK: choose:
; CHECK-DAG: %[[A]] = phi {{.*}}%halved
; CHECK-DAG: switch i32
define i32 @f(i1 %skips, i32 %start) {
entry:
  br i1 %skips, label %second, label %first
first:
  %a = phi i32 [ %start, %entry ], [ %halved, %second ]
  %tripled = mul i32 %a, 3
  br label %second
second:
  %b = phi i32 [ 5, %entry ], [ %tripled, %first ]
  %halved = lshr i32 %b, 1
  %done = icmp eq i32 %halved, 1
  br i1 %done, label %exit, label %first
exit:
  ret i32 %halved
}
