; RUN: smelt-opt --passes=split-accesses %s | FileCheck %s

; CHECK-COUNT-2: load i16, {{.*}}, align 2
; CHECK-COUNT-2: store float
define void @f(ptr %in, ptr %out, <2 x float> %pair) {
  %unaligned = load i32, ptr %in, align 2
  store <2 x float> %pair, ptr %out, align 8
  ret void
}
