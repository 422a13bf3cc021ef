; RUN: smelt-opt --passes=map-nvvm %s | FileCheck %s

; CHECK: call range(i32 0, 1024) i32 @__smelt_thread_index(i32 1)
; CHECK: call void @__smelt_barrier()
; CHECK: fence syncscope("block") seq_cst
; CHECK: call i32 @llvm.fptosi.sat.i32.f32
; CHECK-NEXT: trunc i32 {{.*}} to i8
; CHECK: call float @__nv_fmodf
define void @f(float %x) {
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.membar.cta()
  %byte = fptosi float %x to i8
  %rest = frem float %x, 3.0
  ret void
}
