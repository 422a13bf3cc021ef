# Not Clang's CMake package: on Debian it insists on every one of Clang's tools.
find_library(SMELT_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)

add_library(smelt_frontend STATIC
  cast_alignment.cpp
  clang_arguments.cpp
  clang_pass.cpp
  concessions.cpp
  dependency_recorder.cpp
  device_build.cpp
  device_declval.cpp
  device_module.cpp
  device_units.cpp
  diagnostic_log.cpp
  frontend.cpp
  layout_check.cpp
  managed_addresses.cpp
  module_interface.cpp
  nvcc_dialect.cpp
  parsed_source.cpp
  registration.cpp
  relocatable.cpp
  repairs.cpp
  respelled_files.cpp
  retired_names.cpp
  source_limits.cpp
  token_edits.cpp
)
target_include_directories(smelt_frontend PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(smelt_frontend
  PUBLIC smelt_llvm PRIVATE smelt_compiler smelt_image ${SMELT_CLANG_LIBRARY})
