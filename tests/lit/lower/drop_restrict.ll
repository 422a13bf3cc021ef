; RUN: smelt-opt --passes=drop-restrict-in-functions,drop-restrict-in-kernels %s | FileCheck %s

declare void @__smelt_barrier()

; CHECK: define void @alone(ptr noalias %out)
define void @alone(ptr noalias %out) {
  store i32 1, ptr %out
  ret void
}

; CHECK: define void @waits(ptr %tile)
define void @waits(ptr noalias %tile) {
  call void @__smelt_barrier()
  ret void
}

; CHECK: @kernel(ptr noalias %in, ptr %out)
define ptx_kernel void @kernel(ptr noalias %in, ptr noalias %out) {
  %value = load i32, ptr %in
  call void @waits(ptr null)
  store i32 %value, ptr %out
  ret void
}
