; RUN: smelt-opt --passes=common,target --target=portable --print=shader %s | FileCheck %s

; CHECK: [[RANK:%[0-9]+]]: i32 = thread_rank
; CHECK: [[WORD:%[0-9]+]]: i32 = and [[RANK]],
; CHECK: [[ZERO:%[0-9]+]]: i64 = zero_extend [[WORD]]
; CHECK: [[PLACE:%[0-9]+]]: i64 = or {{.*}}, [[ZERO]]
; CHECK-NEXT: global [[PLACE]]
define ptx_kernel void @k(ptr %from, ptr %to) {
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}
