; RUN: smelt-opt --passes=common,target --print=spirv %s > %t
; RUN: spirv-val --target-env vulkan1.2 %t
; RUN: spirv-dis %t | FileCheck %s

; 24904 orders device memory too, and 24840 only shared memory.
; CHECK: OpControlBarrier {{.*}} %uint_24840
; CHECK: OpControlBarrier {{.*}} %uint_24904
; The loop's store comes before the next round's barrier.
; CHECK: OpLoopMerge %[[EXIT:[0-9]+]] %[[LATCH:[0-9]+]]
; CHECK-NOT: %uint_24840
; CHECK: OpControlBarrier {{.*}} %uint_24904
; The loop's test is on its back edge.
; CHECK: %[[LATCH]] = OpLabel
; CHECK-NEXT: OpBranchConditional {{.*}} %[[EXIT]]
define ptx_kernel void @k(ptr %out, i32 %count) {
entry:
  call void @__smelt_barrier()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @__smelt_barrier()
  store i32 %i, ptr %out
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
declare void @__smelt_barrier() convergent
