# The device library: CUDA sources, compiled by plain Clang into one bitcode file. The compiler links
# what a program uses of it.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  fp64/*.cu math/*.cu support/*.cu texture/*.cu)

set(flags
  -x cuda -std=c++20 --cuda-device-only --cuda-gpu-arch=sm_70 --cuda-feature=+ptx80
  # Neither an NVIDIA toolkit nor the host's C library may change the result.
  -nocudainc -nocudalib --cuda-path=/dev/null -nostdlibinc
  -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include
  -O2 -fno-vectorize -fno-slp-vectorize -fno-strict-aliasing
  # The error bounds hold for the roundings as written.
  -ffp-contract=off -fno-math-errno
  -Wall -Wextra -Wno-unused-parameter -Wno-unknown-cuda-version)

set(parts)
foreach(source ${sources})
  string(REPLACE / _ name ${source})
  set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  add_custom_command(OUTPUT ${part}
    COMMAND ${SMELT_CLANG} ${flags} -c -emit-llvm ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${part}
      -MD -MF ${part}.d -MT ${part}
    DEPENDS ${source}
    DEPFILE ${part}.d
    COMMENT "Building device code ${source}"
    VERBATIM)
  list(APPEND parts ${part})
endforeach()

set(library ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/smelt/device.bc)
add_custom_command(OUTPUT ${library}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${library}
  DEPENDS ${parts}
  COMMENT "Linking the device library"
  VERBATIM)
add_custom_target(smelt_device_library ALL DEPENDS ${library})
