; RUN: smelt-opt --passes=defer-double-math %s | FileCheck %s --check-prefix=EXACT
; RUN: smelt-opt --passes=defer-double-math --fp64=fast %s | FileCheck %s --check-prefix=FAST
; RUN: smelt-opt --passes=defer-double-math --fp64=float %s | FileCheck %s --check-prefix=FLOAT

; EXACT: declare double @__nv_exp
; FAST: declare double @__smelt_deferred_exp
; FLOAT: declare double @__smelt_deferred_exp
declare double @__nv_exp(double)
; FAST: declare double @__nv_pow
; FLOAT: declare double @__smelt_deferred_pow
declare double @__nv_pow(double, double)
; FLOAT: declare double @__nv_nextafter
declare double @__nv_nextafter(double, double)
