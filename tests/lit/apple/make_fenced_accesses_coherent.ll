; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; CHECK: *reinterpret_cast<coherent(device) device any_float*>(v_data {{.*}}) = 1.0f;
; CHECK: atomic_thread_fence(
; CHECK: atomic_fetch_add_explicit(
define ptx_kernel void @k(ptr %data, ptr %count) {
  store float 1.0, ptr %data
  %old = atomicrmw add ptr %count, i32 1 release
  ret void
}
