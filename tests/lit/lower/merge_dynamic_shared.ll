; RUN: smelt-opt --passes=merge-dynamic-shared %s | FileCheck %s --implicit-check-not=@doubles

; CHECK: @bytes = external addrspace(3) global [0 x i8], align 8
; CHECK: load double, ptr addrspace(3) @bytes
@bytes = external addrspace(3) global [0 x i8], align 1
@doubles = external addrspace(3) global [0 x double], align 8
define double @f() {
  store i8 1, ptr addrspace(3) @bytes
  %value = load double, ptr addrspace(3) @doubles
  ret double %value
}
