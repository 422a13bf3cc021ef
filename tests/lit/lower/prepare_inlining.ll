; RUN: smelt-opt --passes=prepare-inlining %s | FileCheck %s

; The host may name the first variable only.
; CHECK: @named = dso_local addrspace(1) externally_initialized global
; CHECK: @table = internal
; CHECK: define internal void @helper() #[[HELPER:[0-9]+]]
; CHECK: define dso_local ptx_kernel void @kernel()
; CHECK: attributes #[[HELPER]] = { alwaysinline }
@named = internal addrspace(1) externally_initialized global i32 0
@table = linkonce_odr constant i32 1
define void @helper() noinline optnone { ret void }
define internal ptx_kernel void @kernel() { ret void }
