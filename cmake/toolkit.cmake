# What makes the build folder, and an installed copy of it, look like a CUDA toolkit to build
# systems. Every link in it is relative, so the tree may be moved.

# Build files link these by name. Each leads to the loader of libsmelt.
set(library_names
  amdhip64 cuda cudadevrt cudart cudart_static culibos nvidia-ml nvToolsExt nvtx3interop)

set(tree ${PROJECT_BINARY_DIR})
set(links)
macro(add_link path target)
  file(CREATE_LINK ${target} ${tree}/${path} SYMBOLIC)
  list(APPEND links ${path})
endmacro()

# CMake takes a folder for a toolkit only if it has nvvm/libdevice.
file(MAKE_DIRECTORY ${tree}/bin ${tree}/lib/stubs ${tree}/nvvm/libdevice)
install(DIRECTORY DESTINATION nvvm/libdevice)

foreach(name nvcc hipcc hipconfig smelt-link)
  add_link(bin/${name} smeltcc)
endforeach()
add_link(bin/cuda_to_metal_mps smelt)
add_link(lib64 lib)
foreach(name ${library_names})
  add_link(lib/lib${name}.a libsmelt_loader.a)
endforeach()
add_link(lib/stubs/libcuda.a ../libsmelt_loader.a)
add_link(lib/stubs/libnvidia-ml.a ../libsmelt_loader.a)
if(NOT APPLE)
  # Not in lib, where it would hide the library of a real NVIDIA driver.
  add_link(lib/stubs/libnvidia-ml.so.1 ../libsmelt.so)
  file(CONFIGURE OUTPUT ${tree}/lib/libcudart.so CONTENT "INPUT(libsmelt_loader.a)\n")
  install(FILES ${tree}/lib/libcudart.so DESTINATION lib)
  # A CUDA file's OpenMP needs LLVM's library, which serves GCC's code too. A program must not have
  # both, so a link by GCC with -L of this folder gets LLVM's alone.
  find_library(SMELT_OPENMP_LIBRARY libomp.so.5)
  if(SMELT_OPENMP_LIBRARY)
    file(CONFIGURE OUTPUT ${tree}/lib/libgomp.so CONTENT "INPUT(-l:libomp.so.5)\n")
    install(FILES ${tree}/lib/libgomp.so DESTINATION lib)
  endif()
endif()

foreach(path ${links})
  cmake_path(GET path PARENT_PATH folder)
  install(FILES ${tree}/${path} DESTINATION ./${folder})
endforeach()

set_target_properties(smelt smeltcc PROPERTIES
  INSTALL_RPATH "${SMELT_ORIGIN}/../lib;${LLVM_LIBRARY_DIRS}")
install(TARGETS smelt smeltcc smelt_loader smelt_runtime
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY ${tree}/include/cccl DESTINATION include OPTIONAL)
install(DIRECTORY ${tree}/lib/smelt DESTINATION lib)
install(DIRECTORY tests/cases/ DESTINATION share/smelt/selftest)
install(FILES LICENSE NOTICE DESTINATION share/smelt)
