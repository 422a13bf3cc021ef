; RUN: smelt-opt --passes=translate-addresses --target=metal %s | FileCheck %s
; RUN: smelt-opt --passes=translate-addresses --target=cpu %s | FileCheck %s --check-prefix=CPU

; CPU-NOT: __smelt_pipeline_constant

@smelt.arguments = external addrspace(101) constant [0 x i8]
@shared = addrspace(3) global [4 x i32] undef

; One look-up serves a pointer that walks, and the value that is stored stays the host's.
; CHECK-LABEL: @walks
; CHECK: %base = load ptr
; CHECK: call i32 @llvm.umin.i32(i32 %{{.*}}, i32 2047)
; CHECK: %[[ENTRY:.*]] = load i64, {{.*}} !invariant.load
; CHECK: call i32 @__smelt_pipeline_constant(i32 5)
; CHECK: %offset = select i1 %{{.*}}, i64 %[[ENTRY]], i64 0
; CHECK: loop:
; CHECK-NOT: load
; CHECK: %[[MOVED:.*]] = getelementptr i8, ptr addrspace(1) %{{.*}}, i64 %offset
; CHECK: %[[FIELD:.*]] = getelementptr i8, ptr addrspace(1) %[[MOVED]], i64 8
; CHECK: store ptr %each, ptr addrspace(1) %[[FIELD]]
define ptx_kernel void @walks(i1 %more) {
entry:
  %base = load ptr, ptr addrspace(101) getelementptr (i8, ptr addrspace(101) @smelt.arguments, i64 64)
  br label %loop
loop:
  %each = phi ptr [ %base, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %each, i64 8
  store ptr %each, ptr %next
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Device variables and shared memory are never the host's.
; CHECK-LABEL: @stays
; CHECK-NOT: __smelt_pipeline_constant
; CHECK: ret void
define ptx_kernel void @stays() {
  %globals = load ptr, ptr addrspace(101) @smelt.arguments
  %variable = getelementptr i8, ptr %globals, i64 16
  store i32 1, ptr %variable
  store i32 1, ptr addrspace(3) @shared
  ret void
}
