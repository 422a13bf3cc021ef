; RUN: smelt-opt --passes=mark-read-only %s | FileCheck %s

; CHECK: load i32, ptr %restricted, align 4, !invariant.load
; CHECK: load i32, ptr %plain, align 4{{$}}
define ptx_kernel void @kernel(ptr noalias readonly %restricted, ptr readonly %plain) {
  %a = load i32, ptr %restricted
  %b = load i32, ptr %plain
  ret void
}
