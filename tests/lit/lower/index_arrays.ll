; RUN: smelt-opt --passes=index-arrays %s | FileCheck %s

; CHECK: %local = alloca [10 x float]
; CHECK: %[[INDEX:.*]] = add i32 %i, 2
; CHECK: getelementptr float, ptr %local, i32 %[[INDEX]]
define void @f(i32 %i) {
  %local = alloca [40 x i8]
  %scaled = shl i32 %i, 2
  %offset = add i32 %scaled, 8
  %element = getelementptr i8, ptr %local, i32 %offset
  store float 1.0, ptr %element
  ret void
}
