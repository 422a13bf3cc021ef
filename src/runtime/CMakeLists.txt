find_package(Threads REQUIRED)
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan.h REQUIRED)
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)

# An object library, so that the unit tests can reach what libsmelt hides.
add_library(smelt_runtime_objects OBJECT
  api/allocation.cpp
  api/compiler_calls.cpp
  api/copies.cpp
  api/devices.cpp
  api/errors.cpp
  api/kernels.cpp
  api/streams.cpp
  backend/backends.cpp
  backend/cpu/adapter.cpp
  backend/cpu/device.cpp
  backend/cpu/fault_guard.cpp
  backend/cpu/kernel_task.cpp
  backend/cpu/thread_pool.cpp
  backend/vulkan/adapter.cpp
  backend/vulkan/batches.cpp
  backend/vulkan/buffer.cpp
  backend/vulkan/capabilities.cpp
  backend/vulkan/device.cpp
  backend/vulkan/execution_modes.cpp
  backend/vulkan/library.cpp
  backend/vulkan/logical_device.cpp
  backend/vulkan/physical_device.cpp
  backend/vulkan/pipelines.cpp
  backend/vulkan/row_kernel.cpp
  backend/vulkan/timestamps.cpp
  core/context.cpp
  core/current_context.cpp
  core/device_choice.cpp
  core/device_log.cpp
  core/function.cpp
  core/heap.cpp
  core/launch.cpp
  core/memory.cpp
  core/modules.cpp
  core/print_format.cpp
  core/properties.cpp
  core/queue.cpp
  core/range_allocator.cpp
  core/registry.cpp
  core/transfer.cpp
  support/disk_cache.cpp
  support/failure.cpp
  support/features.cpp
  support/platform.cpp
  support/settings.cpp
)
target_include_directories(smelt_runtime_objects PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(smelt_runtime_objects SYSTEM PUBLIC
  ${VULKAN_INCLUDE_DIR} ${SPIRV_INCLUDE_DIR})
target_link_libraries(smelt_runtime_objects PUBLIC smelt_image Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(smelt_runtime_objects PRIVATE
  <algorithm> <atomic> <chrono> <condition_variable> <deque> <functional> <map> <memory> <mutex>
  <optional> <span> <string> <thread> <unordered_map> <vector>)
set_target_properties(smelt_runtime_objects PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(smelt_runtime SHARED)
target_link_libraries(smelt_runtime PRIVATE smelt_runtime_objects)
set_target_properties(smelt_runtime PROPERTIES OUTPUT_NAME smelt)
if(NOT APPLE)
  # Our threads and signal handlers outlive a dlclose.
  target_link_options(smelt_runtime PRIVATE LINKER:-z,nodelete LINKER:--no-undefined)
endif()
