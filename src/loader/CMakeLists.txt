# What -lcudart and its kin link: a static library that loads libsmelt at the first call. A host
# compiler gives its program no search path, and all parts of a process must share one runtime.
set(thunks ${CMAKE_CURRENT_BINARY_DIR}/thunks)
add_custom_command(OUTPUT ${thunks}.o
  COMMAND ${CMAKE_COMMAND} -DNM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm
    -DLIBRARY=$<TARGET_FILE:smelt_runtime> -DOUTPUT=${thunks}.ll
    -P ${CMAKE_CURRENT_SOURCE_DIR}/write_thunks.cmake
  COMMAND ${SMELT_CLANG} -c -O2 -fPIC -Wno-override-module ${thunks}.ll -o ${thunks}.o
    $<$<PLATFORM_ID:Darwin>:-mmacosx-version-min=${CMAKE_OSX_DEPLOYMENT_TARGET}>
  DEPENDS smelt_runtime write_thunks.cmake
  COMMENT "Building the loader's thunks"
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(smelt_loader STATIC loader.cpp ${thunks}.o)
# C programs link it too, so it must need nothing of the C++ library.
target_compile_options(smelt_loader PRIVATE -fno-exceptions -fvisibility=hidden)
target_compile_definitions(smelt_loader PRIVATE
  SMELT_ORIGIN="${SMELT_ORIGIN}"
  SMELT_LIBRARY="$<TARGET_FILE_NAME:smelt_runtime>" SMELT_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
set_target_properties(smelt_loader PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
