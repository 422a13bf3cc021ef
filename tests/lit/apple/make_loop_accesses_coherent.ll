; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; CHECK: for (;;) {
; CHECK: = *reinterpret_cast<coherent(device) device any_uint*>
; CHECK: *reinterpret_cast<coherent(device) device any_uint*>({{.*}}) =
; CHECK: *reinterpret_cast<device any_uint*>(v_last {{.*}}) =
define ptx_kernel void @k(ptr %links, ptr %last) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %place = getelementptr i32, ptr %links, i32 %i
  %next = load i32, ptr %place
  store i32 0, ptr %place
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  store i32 %i, ptr %last
  ret void
}
