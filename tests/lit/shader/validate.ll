; RUN: not smelt-opt --print=shader %s 2>&1 | FileCheck %s

; The loop is not in closed form, so %rank is used outside the region that defines it.
; CHECK: internal error: invalid 'add' in kernel
declare i32 @__smelt_thread_rank()
define ptx_kernel void @kernel() {
entry:
  br label %loop
loop:
  %rank = call i32 @__smelt_thread_rank()
  %done = icmp eq i32 %rank, 0
  br i1 %done, label %exit, label %loop
exit:
  %next = add i32 %rank, 1
  ret void
}
