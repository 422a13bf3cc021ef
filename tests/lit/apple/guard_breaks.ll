; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; CHECK: simd_or(
; CHECK: if (arguments[8] != 0u) {
; CHECK-NEXT: break;
define ptx_kernel void @k(ptr %out) {
entry:
  %rank = call i32 @__smelt_thread_rank()
  br label %loop
loop:
  %active = call i32 @__smelt_active_mask()
  %first = call i32 @llvm.cttz.i32(i32 %active, i1 false)
  %isFirst = icmp eq i32 %first, %rank
  br i1 %isFirst, label %exit, label %loop
exit:
  store i32 %active, ptr %out
  ret void
}
declare i32 @__smelt_thread_rank()
declare i32 @__smelt_active_mask() convergent
