; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; CHECK-NOT: volatile
; CHECK: atomic_store_explicit(reinterpret_cast<device atomic_uint*>(v_flag {{.*}}), 1u
; CHECK: *reinterpret_cast<coherent(device) device any_ulong*>(v_wide {{.*}}) = 2ul;
; CHECK-NOT: volatile
define ptx_kernel void @k(ptr %flag, ptr %wide) {
  store volatile i32 1, ptr %flag
  store volatile i64 2, ptr %wide, align 8
  ret void
}
