; RUN: smelt-opt --passes=drop-hints %s | FileCheck %s

; CHECK: {{^}}define
; CHECK-NEXT: ret i1 %condition
define i1 @f(i1 %condition) {
  call void @llvm.assume(i1 %condition)
  %expected = call i1 @llvm.expect.i1(i1 %condition, i1 true)
  ret i1 %expected
}
