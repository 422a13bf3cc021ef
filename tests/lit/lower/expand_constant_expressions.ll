; RUN: smelt-opt --passes=expand-constant-expressions %s | FileCheck %s

; CHECK: %[[POINTER:.*]] = getelementptr i8, ptr @bytes, i64 3
; CHECK: %[[NUMBER:.*]] = ptrtoint ptr %[[POINTER]] to i64
; CHECK: ret i64 %[[NUMBER]]
@bytes = global [8 x i8] undef
define i64 @f() {
  ret i64 ptrtoint (ptr getelementptr (i8, ptr @bytes, i64 3) to i64)
}
