# cuBLAS, cuDNN and their kin. They are static libraries, so nothing that is loaded at run time
# bears the name of one of NVIDIA's, and a program carries only the kernels that it can reach.
set(SMELT_KERNEL_COMPILER "" CACHE FILEPATH
  "A smeltcc to build the libraries' kernels with, in place of this build's own")
if(SMELT_KERNEL_COMPILER)
  set(compiler ${SMELT_KERNEL_COMPILER})
  set(compiler_parts ${compiler})
else()
  set(compiler smeltcc)
  set(compiler_parts smeltcc smelt_device_library ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/smelt/device.bc)
endif()

add_custom_target(smelt_libraries)

# Compiles a folder's .cpp files as host code and its .cu files with smeltcc. The target
# smelt_FOLDER_objects builds them, and its property SMELT_OBJECTS lists them.
function(smelt_compile_folder folder)
  set(target smelt_${folder}_objects)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${target} OBJECT ${sources})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  set(objects $<TARGET_OBJECTS:${target}>)

  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cu)
  foreach(source ${kernels})
    string(REPLACE / _ name ${source})
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${compiler} -std=c++20 -O2 -Xcompiler -fPIC,-Wall,-Wextra,-Wno-unused-parameter
        $<$<PLATFORM_ID:Darwin>:-Xcompiler=-mmacosx-version-min=${CMAKE_OSX_DEPLOYMENT_TARGET}>
        -I${PROJECT_SOURCE_DIR}/src -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
        -MD -MF ${object}.d -MT ${object}
      DEPENDS ${source} ${compiler_parts}
      DEPFILE ${object}.d
      COMMENT "Building kernels ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${object})
    list(APPEND objects ${object})
  endforeach()
  set_target_properties(${target} PROPERTIES SMELT_OBJECTS "${objects}")
endfunction()

# smelt_add_library(NAME [ALSO_NAMED NAME...]) builds the folder NAME into the target smelt_NAME,
# which programs link as -lNAME. Each holds the folder common as well, so that the order of
# libraries on a command line never matters.
function(smelt_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "" ALSO_NAMED)
  smelt_compile_folder(${name})
  add_library(smelt_${name} STATIC)
  foreach(folder ${name} common)
    get_target_property(objects smelt_${folder}_objects SMELT_OBJECTS)
    target_sources(smelt_${name} PRIVATE ${objects})
    add_dependencies(smelt_${name} smelt_${folder}_objects)
  endforeach()
  add_dependencies(smelt_${name} smelt_loader)
  add_dependencies(smelt_libraries smelt_${name})
  set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  set_target_properties(smelt_${name} PROPERTIES
    LINKER_LANGUAGE CXX ARCHIVE_OUTPUT_DIRECTORY ${folder})
  install(TARGETS smelt_${name} ARCHIVE DESTINATION lib)

  foreach(alias ${name} ${the_ALSO_NAMED})
    foreach(link lib${alias}.a lib${alias}_static.a)
      file(CREATE_LINK libsmelt_${name}.a ${folder}/${link} SYMBOLIC)
      install(FILES ${folder}/${link} DESTINATION lib)
    endforeach()
    if(NOT APPLE)
      # A linker script brings what a shared library would: a C program names neither of these.
      file(CONFIGURE OUTPUT ${folder}/lib${alias}.so
        CONTENT "INPUT(libsmelt_${name}.a libsmelt_loader.a -lstdc++ -lm)\n")
      install(FILES ${folder}/lib${alias}.so DESTINATION lib)
    endif()
  endforeach()
endfunction()

smelt_compile_folder(common)
smelt_add_library(cublas ALSO_NAMED cublasLt hipblas)
smelt_add_library(cudnn)
smelt_add_library(curand ALSO_NAMED hiprand)
smelt_add_library(cufft)
add_subdirectory(mpi)
add_subdirectory(nvrtc)
