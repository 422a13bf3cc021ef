; RUN: smelt-opt --passes=link-library %s | FileCheck %s

; CHECK-DAG: define internal {{.*}} @__smelt_soft_sqrt(
; CHECK-DAG: "smelt-kept-call"
; RUN: smelt-opt --passes=link-library %s | not grep __nv_expf
declare float @__smelt_soft_sqrt(float)
define float @f(float %x) {
  %root = call float @__smelt_soft_sqrt(float %x)
  ret float %root
}
