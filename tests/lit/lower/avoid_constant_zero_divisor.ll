; RUN: smelt-opt --passes=avoid-constant-zero-divisor %s | FileCheck %s

; CHECK: fmul double %x, 0xFFF0000000000000
define double @f(double %x) {
  %quotient = fdiv double %x, -0.0
  ret double %quotient
}
