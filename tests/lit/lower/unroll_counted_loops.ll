; RUN: smelt-opt --passes=unroll-counted-loops %s | FileCheck %s
; RUN: smelt-opt --passes=unroll-counted-loops --target=cpu %s | not grep epil

; Four copies in the loop, and three after it that are in no loop.
; CHECK-LABEL: @clear(
; CHECK-COUNT-7: store i32 0
; CHECK-NOT: store
; CHECK-NOT: !llvm.loop
; CHECK-LABEL: @clearHundred(
; CHECK: store i32 0
; CHECK-NOT: store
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

define void @clearHundred(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 0, ptr %place
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
