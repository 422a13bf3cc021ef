; RUN: smelt-opt --passes=place-arguments --target=portable %s | FileCheck %s

; CHECK: %near = load i32, ptr addrspace(101)
; CHECK: %[[BLOCK:.*]] = load i64, {{.*}} @smelt.arguments, i64 16)
; CHECK: add i64 %[[BLOCK]], 128
; CHECK: %far = load i32, ptr addrspace(1) {{.*}} !invariant.load
@smelt.arguments = external addrspace(101) constant [0 x i8]
define void @f() {
  %near = load i32, ptr addrspace(101) getelementptr (i8, ptr addrspace(101) @smelt.arguments, i32 124)
  %far = load i32, ptr addrspace(101) getelementptr (i8, ptr addrspace(101) @smelt.arguments, i32 128)
  ret void
}
