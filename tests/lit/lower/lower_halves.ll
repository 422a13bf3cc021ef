; RUN: smelt-opt --passes=lower-halves --target=native %s | tail -n +3 | FileCheck %s --check-prefixes=CHECK,SOFT --implicit-check-not='{{[ (](half|bfloat)[]>, ]}}'
; RUN: smelt-opt --passes=lower-halves --target=metal %s | tail -n +3 | FileCheck %s --check-prefixes=CHECK,HARD --implicit-check-not='{{[ (](half|bfloat)[]>, ]}}'

; CHECK: @tile = addrspace(3) global [4 x i16] undef
@tile = addrspace(3) global [4 x half] undef

; CHECK-LABEL: define i16 @sum(i16 %x)
define half @sum(half %x) {
; SOFT: [[X:%.*]] = call float @__smelt_f16_to_f32(i16 %x)
; HARD: [[X:%.*]] = call float @__smelt_half_to_float(i16 %x)
; CHECK: [[SUM:%.*]] = fadd float [[X]], 1.500000e+00
; SOFT: call i16 @__smelt_f16_from_f32_rn(float [[SUM]])
; HARD: call i16 @__smelt_float_to_half(float [[SUM]])
  %sum = fadd half %x, 1.5
; CHECK: xor i16 {{.*}}, -32768
  %negated = fneg half %sum
  ret half %negated
}

; What a float cannot hold is rounded to odd first.
; CHECK-LABEL: @inexact
define bfloat @inexact(double %d, i32 %n, float %f) {
; CHECK: call float @__smelt_odd_from_f64
  %a = fptrunc double %d to bfloat
; CHECK: call float @__smelt_odd_from_i32(i32 %n)
  %b = sitofp i32 %n to bfloat
; CHECK: call i16 @__smelt_bf16_from_f32_ru(float %f)
  %c = call bfloat @llvm.fptrunc.round.bf16.f32(float %f, metadata !"round.upward")
; CHECK: call float @llvm.fma.f32
; CHECK: call float @__smelt_odd_from_sum
  %fused = call bfloat @llvm.fmuladd.bf16(bfloat %a, bfloat %b, bfloat %c)
  ret bfloat %fused
}

; CHECK-LABEL: @pairs
define void @pairs(ptr %p, i32 %bits) {
  %step = bitcast i32 %bits to <2 x half>
; CHECK: [[OLD:%.*]] = phi i32
; CHECK-COUNT-2: fadd float
; CHECK: cmpxchg ptr %p, i32 [[OLD]]
  %old = atomicrmw fadd ptr %p, <2 x half> %step monotonic, align 4
; CHECK-COUNT-2: store i16
  store <2 x half> %old, ptr %p, align 4
  ret void
}
