add_library(smelt_driver STATIC
  driver/build.cpp
  driver/cache.cpp
  driver/command_line.cpp
  driver/device_link.cpp
  driver/failure.cpp
  driver/files.cpp
  driver/foreign_options.cpp
  driver/hipcc.cpp
  driver/host.cpp
  driver/identity.cpp
  driver/link.cpp
  driver/listing.cpp
  driver/make_rule.cpp
  driver/module.cpp
  driver/mpi.cpp
  driver/option_table.cpp
  driver/process.cpp
  driver/run_cache.cpp
  driver/toolkit.cpp
  driver/translation.cpp
  driver/trial.cpp
)
target_link_libraries(smelt_driver PUBLIC smelt_frontend PRIVATE smelt_image)
set_source_files_properties(driver/toolkit.cpp PROPERTIES
  COMPILE_DEFINITIONS "SMELT_CLANG=\"${SMELT_CLANG}\";SMELT_VERSION=\"${PROJECT_VERSION}\"")

add_executable(smeltcc smeltcc.cpp)
target_link_libraries(smeltcc PRIVATE smelt_driver)

find_package(CLI11 REQUIRED CONFIG)
add_executable(smelt
  capture.cpp
  device_list.cpp
  selftest/cases.cpp
  selftest/report.cpp
  selftest/selftest.cpp
  smelt.cpp
  translate_commands.cpp
)
target_include_directories(smelt PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(smelt PRIVATE smelt_translate smelt_runtime CLI11::CLI11)
