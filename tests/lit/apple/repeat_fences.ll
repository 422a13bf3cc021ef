; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; CHECK: atomic_thread_fence({{.*}}, memory_order_seq_cst, thread_scope_device);
; CHECK: const uint [[LOCK:v[0-9]+]] = atomic_load_explicit(
; CHECK-NEXT: if ([[LOCK]] == 0xffffffffu) {
; CHECK-NEXT: atomic_thread_fence({{.*}}, thread_scope_device);
define ptx_kernel void @k() {
  fence seq_cst
  ret void
}
