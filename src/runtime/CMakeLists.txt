find_package(Threads REQUIRED)
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan.h REQUIRED)
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/backend/metal/[^/]*$")
file(GLOB metal_sources CONFIGURE_DEPENDS backend/metal/*.mm ../libs/mps/*.cpp ../libs/mps/*.mm)
list(FILTER metal_sources EXCLUDE REGEX "/absent.cpp$")
set(SMELT_METAL_SOURCES ${metal_sources} CACHE INTERNAL "The Metal backend, and the route to MPS")

# All but the Metal backend. An object library, so that the unit tests can reach what libsmelt hides.
add_library(smelt_runtime_objects OBJECT ${sources})
target_include_directories(smelt_runtime_objects PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(smelt_runtime_objects SYSTEM PUBLIC
  ${VULKAN_INCLUDE_DIR} ${SPIRV_INCLUDE_DIR})
target_link_libraries(smelt_runtime_objects PUBLIC smelt_image Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(smelt_runtime_objects PRIVATE
  <algorithm> <atomic> <chrono> <condition_variable> <deque> <functional> <map> <memory> <mutex>
  <optional> <span> <string> <thread> <unordered_map> <vector>)
set_target_properties(smelt_runtime_objects PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# A libsmelt whose Metal backend is made of the sources that follow its name.
function(smelt_add_runtime target)
  add_library(${target} SHARED ${ARGN})
  target_link_libraries(${target} PRIVATE smelt_runtime_objects)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME smelt
    CXX_VISIBILITY_PRESET hidden OBJCXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(NOT APPLE)
    # Our threads and signal handlers outlive a dlclose.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete)
    if(NOT SMELT_SANITIZE) # A sanitizer's own code is in the program.
      target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
  endif()
endfunction()

if(APPLE)
  # Without the OBJCXX language, CMake gives .mm files to the C++ compiler, with its flags.
  smelt_add_runtime(smelt_runtime ${SMELT_METAL_SOURCES})
  # The backend checks for macOS 15 itself. A weak link lets it say so on an older system.
  target_compile_options(smelt_runtime PRIVATE -fno-objc-arc)
  target_link_libraries(smelt_runtime PRIVATE "-weak_framework Metal"
    "-weak_framework MetalPerformanceShaders" "-weak_framework MetalPerformanceShadersGraph"
    "-framework Foundation" objc)
else()
  smelt_add_runtime(smelt_runtime backend/metal/absent.cpp ../libs/mps/absent.cpp)
endif()
