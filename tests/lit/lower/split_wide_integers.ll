; RUN: smelt-opt --passes=split-wide-integers %s | FileCheck %s

; The test depends on both limbs of the phi.
; CHECK: %[[LOW:.*]] = phi i64 [ %x, %then ], [ 0, %entry ]
; CHECK: %[[HIGH:.*]] = phi i64
; CHECK-DAG: icmp {{.*}} %[[LOW]]
; CHECK-DAG: icmp {{.*}} %[[HIGH]]
; CHECK-NOT: i128
; CHECK: ret i1 %
define i1 @f(i64 %x, i1 %taken) {
entry:
  br i1 %taken, label %then, label %exit
then:
  %wide = sext i64 %x to i128
  br label %exit
exit:
  %value = phi i128 [ %wide, %then ], [ 0, %entry ]
  %isZero = icmp eq i128 %value, 0
  ret i1 %isZero
}
