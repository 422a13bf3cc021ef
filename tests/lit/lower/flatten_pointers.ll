; RUN: smelt-opt --passes=flatten-pointers %s | FileCheck %s

; A shared pointer is 32 bits until it is stored, and its constant term stays outermost.
; CHECK: %[[SCALED:.*]] = shl i32 %index, 2
; CHECK: %element = add i32 %[[SCALED]], 64
; CHECK: getelementptr i8, ptr addrspace(3) @smelt.shared, i32 %element
; CHECK: inttoptr i64 %address to ptr addrspace(1)
; CHECK: %[[WIDE:.*]] = sext i32 %element to i64
; CHECK: %[[TAGGED:.*]] = add i64 %[[WIDE]], 4827858804836139008
; CHECK: store i64 %[[TAGGED]]
@smelt.shared = external addrspace(3) global [0 x i8]
define void @f(i64 %address, i32 %index) {
  %array = getelementptr i8, ptr addrspace(3) @smelt.shared, i64 64
  %generic = addrspacecast ptr addrspace(3) %array to ptr
  %wide = sext i32 %index to i64
  %element = getelementptr float, ptr %generic, i64 %wide
  store float 1.0, ptr %element
  %out = inttoptr i64 %address to ptr addrspace(1)
  store ptr %element, ptr addrspace(1) %out
  ret void
}
