; RUN: smelt-opt --passes=common,target --target=cpu --print=cpu %s | FileCheck %s

; The factor is loaded once for all lanes, and neighbouring threads' elements as one vector.
; CHECK-LABEL: define internal void @scale.cpu(
; CHECK: load float, ptr
; CHECK: call <8 x float> @llvm.masked.load
; CHECK: fmul <8 x float>
; CHECK: call void @llvm.masked.store
define ptx_kernel void @scale(ptr %data, ptr %factor) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %by = load float, ptr %factor
  %element = getelementptr float, ptr %data, i32 %i
  %old = load float, ptr %element
  %new = fmul float %old, %by
  store float %new, ptr %element
  ret void
}

; A barrier cuts the kernel in two.
; CHECK: define internal {{.*}} @wait.group.resume(
define ptx_kernel void @wait(ptr %out) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %out
  ret void
}
