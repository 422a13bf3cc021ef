; RUN: smelt-opt --passes=common,target --print=msl %s | FileCheck %s

; CHECK-NOT: simd_ballot
; CHECK: 1u << (thread_rank & 31u)
; CHECK: simd_or(
; CHECK-NOT: simd_ballot
define ptx_kernel void @k(ptr %out) {
  %rank = call i32 @__smelt_thread_rank()
  %vote = icmp ult i32 %rank, 5
  %votes = call i32 @__smelt_ballot(i32 -1, i1 %vote)
  store i32 %votes, ptr %out
  ret void
}
declare i32 @__smelt_thread_rank()
declare i32 @__smelt_ballot(i32, i1) convergent
