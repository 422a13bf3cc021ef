# Makes NAME_fuzzer, and a test that tries RUNS inputs. Only the sources that follow are built for
# libFuzzer and the sanitizers to watch.
function(add_fuzzer name runs)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_library(${name}_watched OBJECT ${ARGN})
  target_compile_options(${name}_watched PRIVATE -O1 -gline-tables-only
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  target_include_directories(${name}_watched PUBLIC ${PROJECT_SOURCE_DIR}/src)
  # So that clang-tidy reads them once.
  set_target_properties(${name}_watched PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_compile_options(${name}_fuzzer PRIVATE -O0)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
  target_link_libraries(${name}_fuzzer PRIVATE ${name}_watched)
  set_target_properties(${name}_fuzzer PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(JOIN seeds , seeds)
  if(seeds)
    string(PREPEND seeds -seed_inputs=)
  endif()
  add_test(NAME ${name}_fuzzer COMMAND ${name}_fuzzer -seed=1 -runs=${runs} ${seeds})
endfunction()

add_fuzzer(image 50000 image/image.cpp image/module_file.cpp)

add_fuzzer(ptx 5000 compiler/ptx/syntax.cpp)
target_link_libraries(ptx_watched PUBLIC smelt_llvm)
target_link_libraries(ptx_fuzzer PRIVATE smelt_compiler)

find_package(tomlplusplus REQUIRED CONFIG)
add_fuzzer(config 10000 translate/config.cpp)
target_link_libraries(config_watched PUBLIC smelt_llvm tomlplusplus::tomlplusplus)
target_link_libraries(config_fuzzer PRIVATE smelt_translate)
