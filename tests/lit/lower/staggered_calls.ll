; RUN: smelt-opt --passes=lower-synchronization --target=native %s | FileCheck %s
; The kernels that need the resumable form are in tests/cases/language/late_lanes.cu. These look
; like them, and must not pay for it.

; CHECK-NOT: @__smelt_schedule

declare i32 @__smelt_thread_rank()
declare i32 @__smelt_shuffle(i32, i32, i32)
declare void @__smelt_barrier()

define ptx_kernel void @same_lanes_each_round(i32 %rounds) {
entry:
  %rank = call i32 @__smelt_thread_rank()
  %isFirst = icmp eq i32 %rank, 0
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %isFirst, label %call, label %latch
call:
  call i32 @__smelt_shuffle(i32 -1, i32 %rank, i32 0)
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %round, label %exit
exit:
  ret void
}

define ptx_kernel void @whole_warps_take_turns(i32 %rounds) {
entry:
  %rank = call i32 @__smelt_thread_rank()
  %warp = lshr i32 %rank, 5
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hasTurn = icmp eq i32 %warp, %i
  br i1 %hasTurn, label %call, label %latch
call:
  call i32 @__smelt_shuffle(i32 -1, i32 %rank, i32 0)
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %round, label %exit
exit:
  ret void
}

define ptx_kernel void @barrier_between(i32 %low) {
  %rank = call i32 @__smelt_thread_rank()
  %isLow = icmp ult i32 %rank, %low
  br i1 %isLow, label %first, label %between
first:
  call i32 @__smelt_shuffle(i32 -1, i32 %rank, i32 0)
  br label %between
between:
  call void @__smelt_barrier()
  br i1 %isLow, label %exit, label %second
second:
  call i32 @__smelt_shuffle(i32 -1, i32 %rank, i32 0)
  br label %exit
exit:
  ret void
}

define ptx_kernel void @exit_writes_global_memory(ptr addrspace(1) %out, i32 %count) {
  %rank = call i32 @__smelt_thread_rank()
  %stays = icmp ult i32 %rank, %count
  br i1 %stays, label %wait, label %leave
wait:
  call void @__smelt_barrier()
  ret void
leave:
  store i32 0, ptr addrspace(1) %out
  ret void
}
