# Runs before project(), so that a missing LLVM is reported with its cure.
set(SMELT_LLVM_FOLDERS /usr/lib/llvm-22 /opt/homebrew/opt/llvm@22 /usr/local/opt/llvm@22
  CACHE STRING "Where LLVM 22 may be installed")

# The command that installs a group of scripts/packages.sh.
function(smelt_install_command result group)
  execute_process(COMMAND bash ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/prerequisites.sh
    command ${group} OUTPUT_VARIABLE command OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${result} ${command} PARENT_SCOPE)
endfunction()

# Stops unless `found` is true.
function(smelt_require found what)
  if(NOT found)
    smelt_install_command(command toolkit)
    # CMake wraps a line unless it is indented.
    message(FATAL_ERROR "Smelt needs ${what}. This installs all that it needs:\n  ${command}\n")
  endif()
endfunction()

# pip suggests the compiler that built Python, and CMake would take the system's.
if(NOT CMAKE_CXX_COMPILER)
  find_path(SMELT_LLVM_TOOLS clang++ PATHS ${SMELT_LLVM_FOLDERS} PATH_SUFFIXES bin NO_DEFAULT_PATH)
  smelt_require("${SMELT_LLVM_TOOLS}" "LLVM 22")
  set(CMAKE_C_COMPILER ${SMELT_LLVM_TOOLS}/clang CACHE FILEPATH "")
  set(CMAKE_CXX_COMPILER ${SMELT_LLVM_TOOLS}/clang++ CACHE FILEPATH "")
endif()
