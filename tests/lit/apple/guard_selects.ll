; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; A select that the pipeline's constants decide must still fold.
; CHECK-DAG: (block_dim_x == threads_per_block) ?
; CHECK-DAG: && (arguments[8] != 0u)) ?
define ptx_kernel void @k(ptr %out, i32 %a, i32 %b) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %isLow = icmp ult i32 %x, 7
  %value = select i1 %isLow, i32 %a, i32 %b
  store i32 %value, ptr %out
  ret void
}
