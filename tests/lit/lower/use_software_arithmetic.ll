; RUN: smelt-opt --passes=use-software-arithmetic --target=native %s | FileCheck %s --check-prefix=NATIVE
; RUN: smelt-opt --passes=use-software-arithmetic --target=portable %s | FileCheck %s --check-prefix=PORTABLE
; RUN: smelt-opt --passes=use-software-arithmetic --target=cpu %s | FileCheck %s --check-prefix=CPU

declare float @__smelt_approx_sin(float)
define void @f(float %x, i128 %wide) {
; NATIVE: %exact = call float @__smelt_refined_divide
; PORTABLE: %exact = call float @__smelt_soft_divide
; CPU: %exact = fdiv
  %exact = fdiv float 1.0, %x
; NATIVE: %rough = fdiv
  %rough = fdiv afn float 1.0, %x
; NATIVE: %fused = call float @llvm.fma
; PORTABLE: %fused = call float @__smelt_soft_fma_f32
  %fused = call float @llvm.fma.f32(float %x, float %x, float %x)
; CPU: %sine = call float @__nv_sinf
  %sine = call float @__smelt_approx_sin(float %x)
; CPU: %real = call double @__smelt_i128_to_f64
  %real = sitofp i128 %wide to double
  ret void
}
