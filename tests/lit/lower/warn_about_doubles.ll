; RUN: smelt-opt --passes=warn-about-doubles %s | FileCheck %s --implicit-check-not=warning:
; RUN: smelt-opt --passes=warn-about-doubles --fp64=float %s | not grep warning:

define void @f(float %x, ptr %p) !dbg !2 {
  %wide = fpext float %x to double
; CHECK: app.cu:1:5: warning: a double literal makes this float arithmetic double
  %inexact = fadd double %wide, 1.1, !dbg !DILocation(line: 1, column: 5, scope: !2)
  %first = fptrunc double %inexact to float
  %again = fmul double %wide, 1.1, !dbg !DILocation(line: 1, column: 9, scope: !2)
  %second = fptrunc double %again to float

  %narrowed = fmul double %wide, 0.5, !dbg !DILocation(line: 2, column: 5, scope: !2)
  %third = fptrunc double %narrowed to float

  %meant = fmul double %wide, 1.1, !dbg !DILocation(line: 3, column: 5, scope: !2)
  store double %meant, ptr %p
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "app.cu", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
