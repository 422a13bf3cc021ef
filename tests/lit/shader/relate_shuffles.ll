; RUN: smelt-opt --passes=common,target --print=shader %s | FileCheck %s
; RUN: smelt-opt --passes=common,target --print=spirv %s | spirv-val --target-env vulkan1.2
; RUN: smelt-opt --passes=common,target --target=metal --print=shader %s | not grep shuffle_

; CHECK: shuffle_xor %{{.*}}, 5
; CHECK: shuffle_down %{{.*}}, 8
; CHECK: shuffle_up %{{.*}}, 2
; A rotation is none of them, nor is a source that depends on the warp.
; CHECK-COUNT-2: = shuffle %
define ptx_kernel void @k(ptr %out, i32 %value) {
  %rank = call i32 @__smelt_thread_rank()
  %lane = and i32 %rank, 31
  %across = xor i32 %lane, 5
  %a = call i32 @__smelt_shuffle(i32 -1, i32 %value, i32 %across)
  %later = add i32 %lane, 8
  %exists = icmp ult i32 %later, 32
  %below = select i1 %exists, i32 %later, i32 %lane
  %b = call i32 @__smelt_shuffle(i32 -1, i32 %a, i32 %below)
  %earlier = sub i32 %lane, 2
  %isFirst = icmp ult i32 %lane, 2
  %above = select i1 %isFirst, i32 %lane, i32 %earlier
  %c = call i32 @__smelt_shuffle(i32 -1, i32 %b, i32 %above)
  %d = call i32 @__smelt_shuffle(i32 -1, i32 %c, i32 %later)
  %isEarly = icmp ult i32 %rank, 512
  %either = select i1 %isEarly, i32 %across, i32 %lane
  %e = call i32 @__smelt_shuffle(i32 -1, i32 %d, i32 %either)
  store i32 %e, ptr %out
  ret void
}
declare i32 @__smelt_thread_rank()
declare i32 @__smelt_shuffle(i32, i32, i32) convergent
