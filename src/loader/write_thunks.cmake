# Writes to OUTPUT, as LLVM IR, a thunk for each C function of LIBRARY. A variadic musttail call
# passes on every argument and result, whatever their types.
execute_process(COMMAND ${NM} --extern-only --defined-only ${LIBRARY}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(LIBRARY MATCHES "\\.dylib$")
  string(REPLACE " T _" " T " symbols "${symbols}")
endif()
string(REGEX MATCHALL " T (__)?[a-z][A-Za-z0-9_]*" functions "${symbols}")
list(TRANSFORM functions REPLACE "^ T " "")

set(text "declare hidden ptr @${FINDER}(ptr, ptr)\n")
foreach(name ${functions})
  string(LENGTH "${name}0" bytes)
  string(APPEND text "
@${name}.name = private constant [${bytes} x i8] c\"${name}\\00\"
@${name}.address = internal global ptr null
define void @${name}(...) uwtable \"thunk\" {
  %function = call ptr @${FINDER}(ptr @${name}.address, ptr @${name}.name)
  musttail call void (...) %function(...)
  ret void
}
")
endforeach()
file(WRITE ${OUTPUT} "${text}")
