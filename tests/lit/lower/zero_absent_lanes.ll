; RUN: smelt-opt --passes=lower-synchronization --target=native %s | FileCheck %s --check-prefix=NATIVE
; RUN: smelt-opt --passes=lower-synchronization --target=metal %s | FileCheck %s

; A lane that skips the branch must read as 0, not as whatever its register holds.
; CHECK: some:
; CHECK: %[[ACTIVE:.*]] = call i32 @__smelt_ballot(i32 -1, i1 true)
; CHECK: %[[SHIFTED:.*]] = lshr i32 %[[ACTIVE]], 16
; CHECK: %[[IS_ACTIVE:.*]] = and i32 %[[SHIFTED]], 1
; CHECK: %[[KEPT:.*]] = mul i32 %read, %[[IS_ACTIVE]]
; CHECK: store i32 %[[KEPT]]
; NVIDIA's hardware gives 0 by itself.
; NATIVE: %[[FACTOR:.*]] = select i1 %{{.*}}, i32 1, i32 %
; NATIVE: mul i32 %read, %[[FACTOR]]
define ptx_kernel void @kernel(ptr %out) {
  %rank = call i32 @__smelt_thread_rank()
  %isEarly = icmp ult i32 %rank, 8
  br i1 %isEarly, label %some, label %done
some:
  %read = call i32 @__smelt_shuffle(i32 255, i32 %rank, i32 16)
  store i32 %read, ptr %out
  br label %done
done:
  ret void
}
declare i32 @__smelt_thread_rank()
declare i32 @__smelt_shuffle(i32, i32, i32) convergent
