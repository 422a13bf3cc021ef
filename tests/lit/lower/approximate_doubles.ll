; RUN: smelt-opt --passes=approximate-doubles --fp64=float --target=metal %s | FileCheck %s --check-prefixes=CHECK,FLOAT
; RUN: smelt-opt --passes=approximate-doubles --fp64=fast --target=metal %s | FileCheck %s --check-prefixes=CHECK,FAST
; RUN: smelt-opt --passes=approximate-doubles --fp64=fast --target=native %s | FileCheck %s --check-prefix=SAME
; RUN: smelt-opt --passes=approximate-doubles --target=metal %s | FileCheck %s --check-prefix=SAME

; The sum stays narrow all round the loop.
; CHECK-LABEL: @sum
define ptx_kernel void @sum(ptr %p, float %step) {
entry:
  %wide = fpext float %step to double
  br label %again
again:
; FLOAT: = phi float [ 0.000000e+00, %entry ]
; FAST: = phi <2 x float> [ zeroinitializer, %entry ]
; CHECK-NOT: double
; SAME: fadd contract double %total, %wide
  %total = phi double [ 0.0, %entry ], [ %next, %again ]
  %next = fadd contract double %total, %wide
  %small = fcmp olt double %next, 9.0
; CHECK: br i1
  br i1 %small, label %again, label %done
done:
; CHECK: store double
  store double %next, ptr %p
  ret void
}

; CHECK-LABEL: @copy
define ptx_kernel void @copy(ptr %p, double %x, i1 %squares) {
  %square = fmul contract double %x, %x
  %chosen = select i1 %squares, double %square, double %x
; CHECK: [[COPY:%.*]] = select i1 %squares, double 0.000000e+00, double %x
; CHECK: select i1 {{.*}}, double [[COPY]], double
  store double %chosen, ptr %p
  ret void
}

; CHECK-LABEL: @library
define ptx_kernel void @library(ptr %p, double %x) {
; CHECK-NEXT: fmul double %x, %x
  %square = fmul double %x, %x
  store double %square, ptr %p
  ret void
}
