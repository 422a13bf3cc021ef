; RUN: smelt-opt --passes=lower-indirect-calls %s | FileCheck %s

; CHECK: @_ZTV5Shape = {{.*}} ptr inttoptr (i64 [[AREA:[0-9]+]] to ptr), ptr inttoptr (i64 [[COST:[0-9]+]] to ptr)
@_ZTV5Shape = constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr null, ptr @area, ptr @cost] }
define i32 @area(ptr %this) { ret i32 1 }
define i32 @cost(ptr %this) { ret i32 2 }

; A virtual call can reach only what lies in its slot.
; CHECK-LABEL: @virtual(
; CHECK: switch i64 {{.*}} [
; CHECK-NEXT: i64 [[AREA]], label
; CHECK-NEXT: ]
; CHECK: call void @__smelt_unknown_function()
; CHECK: call i32 @area(ptr %object)
define i32 @virtual(ptr %object) {
  %vtable = load ptr, ptr %object
  %vfn = getelementptr ptr, ptr %vtable, i64 0
  %function = load ptr, ptr %vfn
  %result = call i32 %function(ptr %object)
  ret i32 %result
}

; CHECK-LABEL: @plain(
; CHECK: i64 [[AREA]], label
; CHECK-NEXT: i64 [[COST]], label
define i32 @plain(ptr %function) {
  %result = call i32 %function(ptr null)
  ret i32 %result
}
