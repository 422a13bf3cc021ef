; RUN: smelt-opt --passes=common,target --print=shader %s | FileCheck %s
; RUN: smelt-opt --passes=common,target --print=spirv %s | spirv-val --target-env vulkan1.2

; The first two stores follow both loads. A load of shared memory keeps the third apart.
; CHECK: load global
; CHECK-NOT: store
; CHECK: load global
; CHECK-COUNT-2: store shared
; CHECK: load shared
; CHECK: load global
; CHECK: store shared
@tile = external addrspace(3) global [0 x i32]

define ptx_kernel void @k(ptr %p, ptr %q, i32 %i, i32 %j, i32 %n) {
  %atI = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  %atJ = getelementptr i32, ptr addrspace(3) @tile, i32 %j
  %hasFirst = icmp ult i32 %i, %n
  br i1 %hasFirst, label %first, label %afterFirst
first:
  %x = load i32, ptr %p
  store i32 %x, ptr addrspace(3) %atI
  br label %afterFirst
afterFirst:
  %hasSecond = icmp ult i32 %j, %n
  br i1 %hasSecond, label %second, label %afterSecond
second:
  %y = load i32, ptr %q
  store i32 %y, ptr addrspace(3) %atJ
  br label %afterSecond
afterSecond:
  %index = load i32, ptr addrspace(3) @tile
  %hasThird = icmp ult i32 %index, %n
  br i1 %hasThird, label %third, label %done
third:
  %source = getelementptr i32, ptr %p, i32 %index
  %z = load i32, ptr %source
  store i32 %z, ptr addrspace(3) %atI
  br label %done
done:
  ret void
}
