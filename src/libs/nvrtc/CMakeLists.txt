# NVRTC and nvJitLink are the compiler as a shared library, which a program loads at its first call.
add_library(smelt_nvrtc SHARED nvrtc.cpp nvjitlink.cpp)
target_include_directories(smelt_nvrtc PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(smelt_nvrtc PRIVATE smelt_driver smelt_image ${CMAKE_DL_LIBS})
set_target_properties(smelt_nvrtc PROPERTIES
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH "${LLVM_LIBRARY_DIRS}")
if(APPLE)
  target_link_options(smelt_nvrtc PRIVATE "LINKER:-exported_symbol,_nvrtc*"
    "LINKER:-exported_symbol,_nvJitLink*")
else()
  target_link_options(smelt_nvrtc PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
endif()

smelt_add_loader(smelt_nvrtc_loader smelt_nvrtc)
add_dependencies(smelt_nvrtc_loader smelt_device_library)
add_dependencies(smelt_libraries smelt_nvrtc_loader)
install(TARGETS smelt_nvrtc smelt_nvrtc_loader LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
foreach(link libnvrtc.a libnvrtc_static.a libnvJitLink.a libnvJitLink_static.a)
  file(CREATE_LINK libsmelt_nvrtc_loader.a ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${link} SYMBOLIC)
  install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${link} DESTINATION lib)
endforeach()
