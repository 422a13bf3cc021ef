; RUN: smelt-opt --passes=expand-atomics --target=native %s | FileCheck %s --check-prefixes=CHECK,NATIVE
; RUN: smelt-opt --passes=expand-atomics --target=portable %s | FileCheck %s --check-prefixes=CHECK,PORTABLE

define void @f(i64 %address) {
  %local = alloca i32
  %global = inttoptr i64 %address to ptr addrspace(1)
; CHECK: fence seq_cst
; CHECK-NEXT: atomicrmw add {{.*}} monotonic
  %ordered = atomicrmw add ptr addrspace(1) %global, i32 1 release
; NATIVE: atomicrmw fadd
; PORTABLE: fadd float
; PORTABLE: cmpxchg
  %real = atomicrmw fadd ptr addrspace(1) %global, float 1.0 monotonic
; CHECK: and i64 %address, 3
; CHECK: cmpxchg ptr addrspace(1) %{{.*}}, i32
  %short = atomicrmw or ptr addrspace(1) %global, i16 1 monotonic
; CHECK: load i32, ptr %local
; CHECK: store i32 {{.*}}, ptr %local
  %own = atomicrmw add ptr %local, i32 1 monotonic
  ret void
}
