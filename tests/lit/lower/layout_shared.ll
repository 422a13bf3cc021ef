; RUN: smelt-opt --passes=layout-shared %s | FileCheck %s

; CHECK: store i8 1, {{.*}} @smelt.shared, i64 32)
; CHECK: store i8 2, ptr addrspace(3) @smelt.shared
; CHECK: store i8 3, {{.*}} @smelt.shared, i64 48)
; CHECK: fixed shared 48
@bytes = addrspace(3) global [3 x i8] undef
@doubles = addrspace(3) global [4 x double] undef
@dynamic = external addrspace(3) global [0 x i8]
define ptx_kernel void @kernel() {
  store i8 1, ptr addrspace(3) @bytes
  store i8 2, ptr addrspace(3) @doubles
  store i8 3, ptr addrspace(3) @dynamic
  ret void
}
