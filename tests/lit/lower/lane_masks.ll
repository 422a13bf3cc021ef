; RUN: smelt-opt --passes=lower-synchronization --target=native %s | FileCheck %s

declare i32 @__smelt_thread_rank()
declare i32 @__smelt_active_mask()
declare i32 @__smelt_ballot(i32, i1)
declare i32 @__smelt_shuffle(i32, i32, i32)

; CHECK-LABEL: @each_arm_works_out_the_same_mask(
; CHECK: call i64 @__smelt_schedule(
define ptx_kernel void @each_arm_works_out_the_same_mask(i32 %absent) {
  %rank = call i32 @__smelt_thread_rank()
  %isLow = icmp ult i32 %rank, 5
  br i1 %isLow, label %low, label %high
low:
  %lowMask = xor i32 %absent, -1
  call i32 @__smelt_shuffle(i32 %lowMask, i32 %rank, i32 9)
  ret void
high:
  %highMask = xor i32 %absent, -1
  call i32 @__smelt_shuffle(i32 %highMask, i32 %rank, i32 1)
  ret void
}

; CHECK-LABEL: @masks_exclude_each_other(
; CHECK-NOT: call i64 @__smelt_schedule(
define ptx_kernel void @masks_exclude_each_other() {
  %rank = call i32 @__smelt_thread_rank()
  %isLow = icmp ult i32 %rank, 5
  %lowMask = call i32 @__smelt_ballot(i32 -1, i1 %isLow)
  br i1 %isLow, label %low, label %high
low:
  call i32 @__smelt_shuffle(i32 %lowMask, i32 %rank, i32 1)
  ret void
high:
  %highMask = xor i32 %lowMask, -1
  call i32 @__smelt_shuffle(i32 %highMask, i32 %rank, i32 9)
  ret void
}

; CHECK-LABEL: @one_arm_counts_its_own_lanes(
; CHECK-NOT: call i64 @__smelt_schedule(
define ptx_kernel void @one_arm_counts_its_own_lanes(i32 %given) {
  %rank = call i32 @__smelt_thread_rank()
  %isLow = icmp ult i32 %rank, 5
  br i1 %isLow, label %low, label %high
low:
  call i32 @__smelt_shuffle(i32 %given, i32 %rank, i32 1)
  ret void
high:
  %active = call i32 @__smelt_active_mask()
  %highMask = and i32 %active, %given
  call i32 @__smelt_shuffle(i32 %highMask, i32 %rank, i32 9)
  ret void
}

; One arm may leave the kernel, so the arms are not sure to meet before the next round.
; CHECK-LABEL: @arms_in_a_loop(
; CHECK: call i64 @__smelt_schedule(
define ptx_kernel void @arms_in_a_loop(i1 %goesOn) {
entry:
  %rank = call i32 @__smelt_thread_rank()
  %isLow = icmp ult i32 %rank, 5
  %isFirst = icmp eq i32 %rank, 0
  br label %round
round:
  br i1 %isLow, label %low, label %high
low:
  br i1 %isFirst, label %exit, label %stays
stays:
  call i32 @__smelt_ballot(i32 -1, i1 true)
  br label %next
high:
  call i32 @__smelt_ballot(i32 -1, i1 false)
  br label %next
next:
  br i1 %goesOn, label %round, label %exit
exit:
  ret void
}
