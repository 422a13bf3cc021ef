# The extension of the module cuda_to_metal_mps. It lies in the toolkit's lib folder, from where it
# finds the rest.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG HINTS ${nanobind_folder})

nanobind_add_module(smelt_python NB_SUPPRESS_WARNINGS native/compiler.cpp native/device.cpp)
if(TARGET nanobind-static)
  set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
target_include_directories(smelt_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(smelt_python PRIVATE smelt_translate smelt_image smelt_runtime)
add_dependencies(smelt_python smelt_device_library)
set_target_properties(smelt_python PROPERTIES
  OUTPUT_NAME _native INSTALL_RPATH "${SMELT_ORIGIN};${LLVM_LIBRARY_DIRS}")
if(NOT APPLE)
  target_link_options(smelt_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

# What smelt_toolkit looks for before it runs anything.
smelt_install_command(command run)
set(needs ${PROJECT_BINARY_DIR}/share/smelt/needs.txt)
file(CONFIGURE OUTPUT ${needs} CONTENT "${SMELT_CLANG}\n${command}\n")

if(SKBUILD)
  execute_process(COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/prerequisites.sh
    cccl ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
  install(TARGETS smelt_python LIBRARY DESTINATION lib)
  install(FILES ${needs} DESTINATION share/smelt)
  install(CODE "execute_process(COMMAND [[${Python_EXECUTABLE}]]
    [[${PROJECT_SOURCE_DIR}/scripts/fit_for_wheel.py]] \"\${CMAKE_INSTALL_PREFIX}\"
    COMMAND_ERROR_IS_FATAL ANY)")
endif()
