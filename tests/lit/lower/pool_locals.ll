; RUN: smelt-opt --passes=pool-locals %s | FileCheck %s

; CHECK: %pool = alloca [24 x i8]
; CHECK: %own = alloca
; CHECK: %first = getelementptr i8, ptr %pool, i64 0
; CHECK: %second = getelementptr i8, ptr %pool, i64 16
define void @f(i1 %choice, i32 %index) {
  %own = alloca [4 x i32]
  %first = alloca i32
  %second = alloca i64
  %element = getelementptr i32, ptr %own, i32 %index
  store i32 1, ptr %element
  %either = select i1 %choice, ptr %first, ptr %second
  store i32 2, ptr %either
  ret void
}
