; RUN: smelt-opt --passes=merge-accesses %s | FileCheck %s

; CHECK-LABEL: @aligned(
; CHECK: %[[VECTOR:.*]] = load <4 x float>, {{.*}}, align 16
; CHECK: extractelement <4 x float> %[[VECTOR]], i64 3
define float @aligned(i64 %address) {
  %first = inttoptr i64 %address to ptr addrspace(1)
  %x = load float, ptr addrspace(1) %first, align 16
  %end = add i64 %address, 12
  %last = inttoptr i64 %end to ptr addrspace(1)
  %w = load float, ptr addrspace(1) %last, align 4
  %sum = fadd float %x, %w
  ret float %sum
}

; CHECK-LABEL: @store_between(
; CHECK-NOT: x float>
define void @store_between(i64 %address, i64 %other) {
  %first = inttoptr i64 %address to ptr addrspace(1)
  %x = load float, ptr addrspace(1) %first, align 16
  %out = inttoptr i64 %other to ptr addrspace(1)
  store float %x, ptr addrspace(1) %out
  %next = add i64 %address, 4
  %second = inttoptr i64 %next to ptr addrspace(1)
  %y = load float, ptr addrspace(1) %second, align 4
  ret void
}
