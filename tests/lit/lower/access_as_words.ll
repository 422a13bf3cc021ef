; RUN: smelt-opt --target=moltenvk --passes=access-as-words %s | FileCheck %s
; RUN: smelt-opt --target=native --passes=access-as-words %s | FileCheck %s --check-prefix=NATIVE

; NATIVE: load volatile float
; NATIVE: store i16

; CHECK-LABEL: @real(
; CHECK: %[[BITS:.*]] = load volatile i32
; CHECK: bitcast i32 %[[BITS]] to float
; CHECK: store i32 1065353216
define float @real(i64 %address) {
  %place = inttoptr i64 %address to ptr addrspace(1)
  %x = load volatile float, ptr addrspace(1) %place
  store float 1.0, ptr addrspace(1) %place
  ret float %x
}

; CHECK-LABEL: @pairs(
; CHECK: load <2 x i32>, {{.*}}, align 8
; CHECK: insertelement <2 x i8> poison, i8 2, i64 0
; CHECK: insertelement <2 x i8> %{{.*}}, i8 1, i64 1
; CHECK: store <2 x i8> {{.*}}, align 2
define i64 @pairs(i64 %address) {
  %place = inttoptr i64 %address to ptr addrspace(1)
  %x = load i64, ptr addrspace(1) %place, align 8
  store i16 258, ptr addrspace(1) %place
  ret i64 %x
}

@smelt.shared = external addrspace(3) global [0 x i8]

; CHECK-LABEL: @unchanged(
; CHECK: load i8,
; CHECK: load <4 x float>,
; CHECK: load float, ptr addrspace(3)
define void @unchanged(i64 %address) {
  %place = inttoptr i64 %address to ptr addrspace(1)
  %byte = load i8, ptr addrspace(1) %place
  %vector = load <4 x float>, ptr addrspace(1) %place
  %shared = load float, ptr addrspace(3) @smelt.shared
  ret void
}
