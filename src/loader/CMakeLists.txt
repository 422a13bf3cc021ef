# smelt_add_loader(TARGET LIBRARY) makes a static library that loads the shared LIBRARY at the first
# call. A host compiler gives its program no search path, and all parts of a process must share one
# runtime.
function(smelt_add_loader target library)
  set(sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(thunks ${CMAKE_CURRENT_BINARY_DIR}/${target}_thunks)
  set(finder __${target}_find)
  add_custom_command(OUTPUT ${thunks}.o
    COMMAND ${CMAKE_COMMAND} -DNM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm -DFINDER=${finder}
      -DLIBRARY=$<TARGET_FILE:${library}> -DOUTPUT=${thunks}.ll -P ${sources}/write_thunks.cmake
    COMMAND ${SMELT_CLANG} -c -O2 -fPIC -Wno-override-module ${thunks}.ll -o ${thunks}.o
      $<$<PLATFORM_ID:Darwin>:-mmacosx-version-min=${CMAKE_OSX_DEPLOYMENT_TARGET}>
    DEPENDS ${library} ${sources}/write_thunks.cmake
    COMMENT "Building the thunks of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)

  add_library(${target} STATIC ${sources}/loader.cpp ${thunks}.o)
  # C programs link it too, so it must need nothing of the C++ library.
  target_compile_options(${target} PRIVATE -fno-exceptions -fvisibility=hidden)
  target_compile_definitions(${target} PRIVATE
    SMELT_ORIGIN="${SMELT_ORIGIN}" SMELT_FINDER=${finder}
    SMELT_LIBRARY="$<TARGET_FILE_NAME:${library}>" SMELT_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
  set_target_properties(${target} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
endfunction()

# What -lcudart and its kin link.
smelt_add_loader(smelt_loader smelt_runtime)
