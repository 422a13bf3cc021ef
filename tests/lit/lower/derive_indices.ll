; RUN: smelt-opt --passes=derive-indices %s | FileCheck %s

; CHECK: %[[RANK:.*]] = call i32 @__smelt_thread_rank()
; CHECK: %x = select i1 {{.*}}, i32 %[[RANK]],
; CHECK: %[[FIRST:.*]] = load i32, {{.*}} @smelt.arguments, i64 48)
; CHECK: %[[GROUP:.*]] = call i32 @__smelt_workgroup_index(i32 1)
; CHECK: %block = add i32 %[[GROUP]], %[[FIRST]]
declare i32 @__smelt_thread_index(i32)
declare i32 @__smelt_block_index(i32)
define ptx_kernel void @kernel() {
  %x = call i32 @__smelt_thread_index(i32 0)
  %block = call i32 @__smelt_block_index(i32 1)
  ret void
}
