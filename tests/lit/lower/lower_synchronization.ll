; RUN: smelt-opt --passes=lower-synchronization --target=native %s | FileCheck %s --check-prefixes=CHECK,NATIVE
; RUN: smelt-opt --passes=lower-synchronization --target=portable %s | FileCheck %s --check-prefixes=CHECK,PORTABLE

declare i32 @__smelt_thread_rank()
declare void @__smelt_barrier()
declare i32 @__smelt_ballot(i32, i1)

; CHECK-LABEL: @whole_block(
; NATIVE: %[[ALL:.*]] = call i32 @__smelt_ballot(i32 -1, i1 %vote)
; NATIVE: and i32 %[[ALL]], 255
; PORTABLE: call i32 @__smelt_block_ballot(ptr %slots, i32 255,
define ptx_kernel void @whole_block(i1 %vote, i1 %uniform) {
  br i1 %uniform, label %then, label %exit
then:
  %votes = call i32 @__smelt_ballot(i32 255, i1 %vote)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @early_return(
; NATIVE: call void @__smelt_barrier()
; PORTABLE: call i64 @__smelt_schedule(
define ptx_kernel void @early_return() {
  %rank = call i32 @__smelt_thread_rank()
  %stays = icmp ult i32 %rank, 50
  br i1 %stays, label %then, label %exit
then:
  call void @__smelt_barrier()
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @arms_split_a_warp(
; CHECK: call i64 @__smelt_schedule(
define ptx_kernel void @arms_split_a_warp() {
  %rank = call i32 @__smelt_thread_rank()
  %isLow = icmp ult i32 %rank, 16
  br i1 %isLow, label %low, label %high
low:
  call void @__smelt_barrier()
  ret void
high:
  call void @__smelt_barrier()
  ret void
}

; CHECK-LABEL: @arms_of_whole_warps(
; NATIVE-NOT: @__smelt_schedule
; PORTABLE: call i64 @__smelt_schedule(
define ptx_kernel void @arms_of_whole_warps() {
  %rank = call i32 @__smelt_thread_rank()
  %isLow = icmp ult i32 %rank, 64
  br i1 %isLow, label %low, label %high
low:
  call void @__smelt_barrier()
  ret void
high:
  call void @__smelt_barrier()
  ret void
}

; CHECK-LABEL: @lock(
; CHECK: call i64 @__smelt_schedule(
define ptx_kernel void @lock(ptr %lock) {
entry:
  br label %retry
retry:
  %held = atomicrmw xchg ptr %lock, i32 1 monotonic
  %isFree = icmp eq i32 %held, 0
  br i1 %isFree, label %exit, label %retry
exit:
  ret void
}

; CHECK-LABEL: @work_queue(
; CHECK-NOT: call i64 @__smelt_schedule
define ptx_kernel void @work_queue(ptr %counter) {
entry:
  br label %draw
draw:
  %ticket = atomicrmw add ptr %counter, i32 1 monotonic
  %isLast = icmp ugt i32 %ticket, 99
  br i1 %isLast, label %exit, label %draw
exit:
  ret void
}

; NATIVE: ; early_return: {{.*}} shared per thread 0, {{.*}} features 2{{$}}
; PORTABLE: ; early_return: {{.*}} shared per thread 12, {{.*}} features 0{{$}}
; CHECK: ; lock: {{.*}}, spins
