; RUN: smelt-opt --passes=lower-texture-references %s | FileCheck %s

; CHECK: @picture = internal addrspace(1) externally_initialized global i64 0
@picture = internal addrspace(1) global i64 undef
; CHECK: @other = internal addrspace(1) global i64 undef
@other = internal addrspace(1) global i64 undef

; CHECK-LABEL: @by_value(
; CHECK-NEXT: [[OBJECT:%.*]] = load i64, ptr addrspace(1) @picture
; CHECK-NEXT: ret i64 [[OBJECT]]
define i64 @by_value() {
  %object = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @picture)
  ret i64 %object
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @picture, !"texture", i32 1}
