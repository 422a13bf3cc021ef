; RUN: smelt-opt --passes=lower-printf %s | FileCheck %s

; Each argument gets a 64-bit slot, and the second is known to be a pointer.
; CHECK: zext i32 {{.*}} to i64
; CHECK: ptrtoint
; CHECK: call i32 @__smelt_printf(ptr %format, ptr {{.*}}, i32 2, i32 2)
%packed = type { i32, ptr }
declare i32 @vprintf(ptr, ptr)
define void @print(ptr %format) {
  %arguments = alloca %packed
  call i32 @vprintf(ptr %format, ptr %arguments)
  ret void
}
