; RUN: smelt-opt --passes=common,target --print=msl  %s | FileCheck %s

; CHECK: uint v_{{[a-z]+}}[8] = {};
define ptx_kernel void @k(ptr %out, i32 %i, i32 %j) {
  %table = alloca [8 x i32]
  %to = getelementptr i32, ptr %table, i32 %i
  store i32 %j, ptr %to
  %from = getelementptr i32, ptr %table, i32 %j
  %value = load i32, ptr %from
  store i32 %value, ptr %out
  ret void
}
