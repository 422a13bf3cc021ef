; RUN: smelt-opt --target=portable --print=shader %s | FileCheck %s

declare i32 @__smelt_thread_rank()
declare void @__smelt_barrier()

; A block with two ways in appears once, under a flag; the block after it needs none.
; CHECK-LABEL: kernel shared_block
; CHECK:      %to.c: bool = var false
; CHECK-NEXT: if %p {
; CHECK-NEXT:   if %q {
; CHECK-NEXT:     assign %to.c, true
; CHECK:      %[[BOUND:.*]]: bool = read %to.c
; CHECK-NEXT: if %[[BOUND]] {
; CHECK-NEXT:   barrier
; CHECK-NEXT: }
; CHECK-NEXT: fence device
define ptx_kernel void @shared_block() {
  %rank = call i32 @__smelt_thread_rank()
  %p = icmp ult i32 %rank, 9
  %q = icmp eq i32 %rank, 3
  br i1 %p, label %b, label %c
b:
  br i1 %q, label %c, label %d
c:
  call void @__smelt_barrier()
  br label %d
d:
  fence seq_cst
  ret void
}

; Leaving two loops takes two breaks.
; CHECK-LABEL: kernel nested_exit
; CHECK:      loop {
; CHECK:        %i: i32 = loop_var 0
; CHECK-NEXT:   loop {
; CHECK:          if %found {
; CHECK-NEXT:       assign %to.exit, true
; CHECK-NEXT:       break
; CHECK:          assign %i, %next
; CHECK-NEXT:   }
; CHECK-NEXT:   %[[LEAVES:.*]]: bool = read %to.exit
; CHECK-NEXT:   if %[[LEAVES]] {
; CHECK-NEXT:     break
; CHECK:      return
define ptx_kernel void @nested_exit() {
entry:
  %rank = call i32 @__smelt_thread_rank()
  br label %outer
outer:
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %step ]
  %found = icmp eq i32 %i, %rank
  br i1 %found, label %exit, label %step
step:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 8
  br i1 %done, label %again, label %inner
again:
  br label %outer
exit:
  ret void
}
