; RUN: smelt-opt --passes=describe-kernel %s | FileCheck %s

; CHECK: kernel: {{.*}}, shared 40, {{.*}}, local 24, max threads 128, {{.*}}, writes log
@tile = addrspace(3) global [10 x float] undef
@unused = addrspace(3) global [99 x float] undef
declare ptr @__smelt_log_address()
define ptx_kernel void @kernel() "nvvm.maxntid"="128" {
  %local = alloca [3 x i64]
  %log = call ptr @__smelt_log_address()
  store i32 0, ptr addrspace(3) @tile
  ret void
}
