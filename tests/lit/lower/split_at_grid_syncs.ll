; RUN: smelt-opt --passes=split-at-grid-syncs %s | FileCheck %s

; A value that can be computed again is not saved; one that was loaded is.
; CHECK: %rank = call i32 @__smelt_thread_rank()
; CHECK: label %first.phase, label %wake
; CHECK: first.phase:
; CHECK: call void @__smelt_barrier()
; CHECK-NOT: store i32 %rank
; CHECK: store float %own
; CHECK-NEXT: ret void
; CHECK-NOT: call void @__smelt_grid_sync
; CHECK: restore:
; CHECK: load float
define ptx_kernel void @kernel(ptr %cells) {
  %rank = call i32 @__smelt_thread_rank()
  %place = getelementptr float, ptr %cells, i32 %rank
  %own = load float, ptr %place
  call void @__smelt_grid_sync()
  store float %own, ptr %cells
  store i32 %rank, ptr %place
  ret void
}
declare i32 @__smelt_thread_rank() speculatable memory(none) nounwind willreturn
declare void @__smelt_grid_sync() convergent
