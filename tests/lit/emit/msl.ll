; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; CHECK: #pragma METAL fp math_mode(safe)
; CHECK: #pragma METAL fp contract(off)
; CHECK: typedef float __attribute__((__may_alias__)) any_float;
; CHECK: kernel void smelt_kernel(
; CHECK: threadgroup uint4* shared {{\[\[}}threadgroup(0)]]) {
define ptx_kernel void @k(ptr %device, float %x, float %y, i32 %n, i32 %m) {
; A product that must round has a statement of its own. Names keep clear of MSL's words.
; CHECK: const float v_kernel = {{.*}} * {{.*}};
  %kernel = fmul float %x, %y
  %sum = fadd float %kernel, 1.0
; CHECK-DAG: / v_y
  %exact = fdiv float %sum, %y
; CHECK-DAG: fast::divide(
  %quick = fdiv afn float %exact, %x
  store float %quick, ptr %device
; A negative operand leaves MSL's remainder undefined.
; CHECK: int(v_n) / int(v_m)
; CHECK-NOT: %
  %rest = srem i32 %n, %m
  %second = getelementptr i32, ptr %device, i32 5
  store i32 %rest, ptr %second
  ret void
}
