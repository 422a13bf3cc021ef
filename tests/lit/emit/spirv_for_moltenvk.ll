; RUN: smelt-opt --passes=common,target --target=moltenvk --print=spirv %s > %t
; RUN: spirv-val --target-env vulkan1.2 %t
; RUN: spirv-dis %t | FileCheck %s --implicit-check-not=NoContraction --implicit-check-not=OpName

; CHECK: OpMemoryModel PhysicalStorageBuffer64 GLSL450
; CHECK: OpMemberDecorate {{.*}} Coherent
; CHECK: OpAtomicLoad %uint
; CHECK: %[[PRODUCT:[0-9]+]] = OpFMul
; CHECK-NEXT: OpStore %[[VARIABLE:[0-9]+]] %[[PRODUCT]]
; CHECK-NEXT: %[[ROUNDED:[0-9]+]] = OpLoad %float %[[VARIABLE]]
; CHECK: OpFAdd %float %[[ROUNDED]]
; CHECK: OpStore {{.*}} Aligned 4
; CHECK: OpMemoryBarrier
define ptx_kernel void @kernel(ptr %in, ptr %out) {
  %x = load volatile float, ptr %in
  %product = fmul float %x, %x
  %sum = fadd float %product, 1.0
  store float %sum, ptr %out
  fence seq_cst
  ret void
}
