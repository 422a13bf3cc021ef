; RUN: smelt-opt --passes=choose-unrolling %s | FileCheck %s
; RUN: smelt-opt --passes=choose-unrolling --target=cpu %s | not grep unroll.count

; CHECK: br i1 %done, label %exit, label %loop, !llvm.loop
; CHECK: !"llvm.loop.unroll.count", i32 4
define void @clear(ptr %out, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 0, ptr %place
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
