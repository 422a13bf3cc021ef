; RUN: smelt-opt --passes=expand-signed-remainder %s | FileCheck %s

; CHECK: %[[QUOTIENT:.*]] = sdiv i32 %a, %b
; CHECK: %[[PRODUCT:.*]] = mul i32 %[[QUOTIENT]], %b
; CHECK: %rest = sub i32 %a, %[[PRODUCT]]
define i32 @f(i32 %a, i32 %b) {
  %rest = srem i32 %a, %b
  ret i32 %rest
}
