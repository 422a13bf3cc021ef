; RUN: smelt-opt --passes=keep-recursive-calls %s | not grep alwaysinline
; RUN: smelt-opt --passes=remove-recursion %s | FileCheck %s --implicit-check-not='call i32 @sum('

; CHECK: call i32 @sum.stacked(i32 9)
; CHECK: define internal i32 @sum.stacked(
; CHECK: %stack = alloca [4096 x i8]
; CHECK: call void @__smelt_stack_overflow(i32 4096)
define internal i32 @sum(i32 %n) alwaysinline {
  %isLast = icmp eq i32 %n, 0
  br i1 %isLast, label %last, label %deeper
last:
  ret i32 0
deeper:
  %fewer = sub i32 %n, 1
  %rest = call i32 @sum(i32 %fewer)
  %total = add i32 %rest, %n
  ret i32 %total
}

define ptx_kernel void @kernel() {
  %total = call i32 @sum(i32 9)
  ret void
}
