; RUN: smelt-opt --passes=common,target --target=cpu --print=cpu %s | FileCheck %s

; The factor is loaded once for all lanes, and neighbouring threads' elements as one vector. A
; group that is not full is left to a routine, which needs only its first index.
; CHECK-LABEL: define internal void @scale.cpu(
; CHECK: load float, ptr
; CHECK: load <8 x float>
; CHECK: call <8 x float> @load{{.*}}(i8 %{{.*}}, ptr %{{.*}}, i64 %{{[0-9]+}})
; CHECK: fmul <8 x float>
; CHECK: store <8 x float>
define ptx_kernel void @scale(ptr %data, ptr %factor) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %by = load float, ptr %factor
  %element = getelementptr float, ptr %data, i32 %i
  %old = load float, ptr %element
  %new = fmul float %old, %by
  store float %new, ptr %element
  ret void
}

; A barrier cuts the kernel in two, and what outlasts it is saved.
; CHECK-LABEL: define internal void @wait.cpu(
; CHECK: start.i:
; CHECK: [[VALUE:%[0-9]+]] = load i32, ptr %{{[0-9]+}}, align 4{{$}}
; CHECK: store i32 [[VALUE]]
; CHECK: resumed.i:
; CHECK: [[SAVED:%[0-9]+]] = load i32
; CHECK: store i32 [[SAVED]]
define ptx_kernel void @wait(ptr %in, ptr %out) {
  %value = load i32, ptr %in
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %value, ptr %out
  ret void
}

; Along a span, the test of the index is made once, and whole vectors are stored with no mask.
; CHECK-LABEL: define internal void @clear.cpu(
; CHECK: store <16 x i32> zeroinitializer
define ptx_kernel void @clear(ptr %out, i32 %count) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = mul i32 %block, %size
  %i = add i32 %start, %thread
  %inside = icmp slt i32 %i, %count
  br i1 %inside, label %body, label %end
body:
  %element = getelementptr i32, ptr %out, i32 %i
  store i32 0, ptr %element
  br label %end
end:
  ret void
}
