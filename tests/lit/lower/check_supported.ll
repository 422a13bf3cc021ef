; RUN: not smelt-opt --passes=check-supported %s 2>&1 | FileCheck %s

; CHECK: wave.cu:7:3: error: device function 'missing(int)' is not defined in this file
declare void @_Z7missingi(i32)
define ptx_kernel void @kernel() !dbg !3 {
  call void @_Z7missingi(i32 1), !dbg !4
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "wave.cu", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, line: 5, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 7, column: 3, scope: !3)
