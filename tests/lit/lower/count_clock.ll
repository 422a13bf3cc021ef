; RUN: smelt-opt --passes=map-nvvm,lower-arguments,count-clock --target=metal %s | FileCheck %s
; RUN: smelt-opt --passes=map-nvvm,lower-arguments,count-clock --target=native %s \
; RUN:   | FileCheck %s --check-prefix=NATIVE

; The starting time follows the parameters.
; CHECK: %[[START:.*]] = load i64, {{.*}} @smelt.arguments, i64 72)
; CHECK: %first = add i64 %[[START]], 256
; CHECK: %[[NEXT:.*]] = add i64 %first, 256
; CHECK: %second = trunc i64 %[[NEXT]] to i32

; NATIVE-COUNT-2: call i64 @__smelt_clock()
define ptx_kernel void @kernel(i32 %unused) {
  %first = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  %second = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  ret void
}
