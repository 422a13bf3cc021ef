; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; CHECK: ulong v_trips = 0ul;
; CHECK: for (;;) {
; CHECK-NEXT: const ulong [[TRIP:v[0-9]+]] = v_trips;
; CHECK-NEXT: if ([[TRIP]] == 0xfffffffffffffffful) {
; CHECK-NEXT: break;
; CHECK: v_trips = [[TRIP]] + 1ul;
define ptx_kernel void @k(ptr %out, i32 %stop) {
entry:
  br label %loop
loop:
  %old = atomicrmw add ptr %out, i32 1 monotonic
  %done = icmp eq i32 %stop, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
