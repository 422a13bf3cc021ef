; RUN: smelt-opt --passes=unify-array-types --target=portable %s | FileCheck %s

; A double goes as two words, and a byte must not disturb its neighbours in shared memory.
; CHECK-COUNT-2: load i32, ptr addrspace(3)
; CHECK: cmpxchg ptr addrspace(3)
; CHECK: store i8 2, ptr %bytes
@smelt.shared = external addrspace(3) global [0 x i8]
define void @f(i32 %offset) {
  %bytes = alloca [8 x i8]
  %shared = getelementptr i8, ptr addrspace(3) @smelt.shared, i32 %offset
  %real = load double, ptr addrspace(3) %shared
  store i8 1, ptr addrspace(3) %shared
  store i8 2, ptr %bytes
  ret void
}
