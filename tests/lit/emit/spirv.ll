; RUN: smelt-opt --passes=common,target --print=spirv %s > %t
; RUN: spirv-val --target-env vulkan1.2 %t
; RUN: spirv-dis %t | FileCheck %s

; CHECK: OpMemoryModel PhysicalStorageBuffer64 Vulkan
; CHECK-DAG: OpMemberDecorate {{.*}} NonWritable
; CHECK-DAG: OpDecorate %[[SUM:[0-9]+]] NoContraction
; CHECK: OpLoad %v2float {{.*}} Aligned 8
; CHECK: %[[SUM]] = OpFAdd
; CHECK: OpControlBarrier
; CHECK: OpStore {{.*}} Aligned|NonPrivatePointer 4
define ptx_kernel void @kernel(ptr noalias readonly %in, ptr %out) {
  %x = load float, ptr %in, align 8
  %second = getelementptr float, ptr %in, i64 1
  %y = load float, ptr %second
  %sum = fadd float %x, %y
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store float %sum, ptr %out
  ret void
}
