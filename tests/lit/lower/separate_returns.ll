; RUN: smelt-opt --passes=separate-returns %s | FileCheck %s

; CHECK-COUNT-2: ret void
define ptx_kernel void @kernel(i1 %stays, ptr %out) {
  br i1 %stays, label %then, label %exit
then:
  store i32 1, ptr %out
  br label %exit
exit:
  ret void
}
