; RUN: smelt-opt --passes=expand-variadics %s | FileCheck %s

; CHECK: define void @log(i32 %count, ptr
; CHECK: store double 1.5
; CHECK: call void @log(i32 1, ptr
define void @log(i32 %count, ...) { ret void }
define void @f() {
  call void (i32, ...) @log(i32 1, double 1.5)
  ret void
}
