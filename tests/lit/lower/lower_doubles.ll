; RUN: smelt-opt --passes=lower-doubles --target=metal %s | tail -n +3 | FileCheck %s --implicit-check-not=double
; RUN: smelt-opt --passes=lower-doubles --target=native %s | FileCheck %s --check-prefix=NATIVE

; CHECK: @tile = addrspace(3) global [4 x i64] undef
@tile = addrspace(3) global [4 x double] undef
; CHECK: @pair = global { i32, i64 } { i32 1, i64 4611686018427387904 }
@pair = global { i32, double } { i32 1, double 2.0 }

; CHECK: define i64 @kept(i64 %x, i32 %n)
; NATIVE: define nofpclass(nan) double @kept
define nofpclass(nan) double @kept(double nofpclass(inf) %x, i32 %n) {
; CHECK: call i64 @__smelt_f64_from_i32(i32 %n)
  %count = sitofp i32 %n to double
; CHECK: call i64 @__smelt_f64_fma(i64 %x, i64 {{.*}}, i64 4607182418800017408)
  %fused = call double @llvm.fmuladd.f64(double %x, double %count, double 1.0)
; CHECK: xor i64 {{.*}}, -9223372036854775808
  %negated = fneg double %fused
  ret double %negated
}

; CHECK-LABEL: @loop
define i8 @loop(ptr %p) {
entry:
; CHECK: alloca [2 x { i64, float }]
  %local = alloca [2 x { double, float }]
  br label %again
again:
; CHECK: %x = phi i64 [ 0, %entry ], [ %next, %again ]
  %x = phi nnan double [ 0.0, %entry ], [ %next, %again ]
; CHECK: %next = call i64 @kept(i64 %x, i32 3)
  %next = call nofpclass(nan) double @kept(double %x, i32 3)
; CHECK: getelementptr i64, ptr %p
  %place = getelementptr double, ptr %p, i64 1
; CHECK: store i64 %next
  store double %next, ptr %place
; CHECK: icmp slt i64
  %small = fcmp olt double %next, 9.0
  br i1 %small, label %again, label %done
done:
; CHECK: call i32 @__smelt_f64_to_u32(i64 %next)
; CHECK: call i32 @llvm.umin.i32(i32 {{.*}}, i32 255)
  %byte = call i8 @llvm.fptoui.sat.i8.f64(double %next)
  ret i8 %byte
}

; CHECK-LABEL: @composites
define void @composites(ptr %p, ptr %q) {
; CHECK-COUNT-2: load i64
  %vector = load <2 x double>, ptr %p
; CHECK-COUNT-2: call i64 @__smelt_f64_divide
  %quotients = fdiv <2 x double> <double 1.0, double 2.0>, %vector
; CHECK: call i64 @__smelt_f64_maxnum
  %largest = call double @llvm.vector.reduce.fmax(<2 x double> %quotients)
  %record = insertvalue { i32, double } zeroinitializer, double %largest, 1
; CHECK: store i32 0
; CHECK: store i64
  store { i32, double } %record, ptr %q, align 8
  ret void
}
