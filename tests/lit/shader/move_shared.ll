; RUN: smelt-opt --passes=common,target --print=msl --move-shared %s | FileCheck %s

; CHECK: workgroup.z
; CHECK: ulong(shared_bytes)
; CHECK-NOT: threadgroup any_
; CHECK: *reinterpret_cast<device any_uint*>({{.*}}) = 7u;
; CHECK: threadgroup_barrier(mem_flags::mem_device
; CHECK: atomic_fetch_add_explicit(reinterpret_cast<device atomic_uint*>
@words = external addrspace(3) global [0 x i32]

define ptx_kernel void @k(i32 %i) {
  %place = getelementptr i32, ptr addrspace(3) @words, i32 %i
  store i32 7, ptr addrspace(3) %place
  call void @__smelt_barrier()
  %old = atomicrmw add ptr addrspace(3) @words, i32 1 monotonic
  ret void
}
declare void @__smelt_barrier() convergent
