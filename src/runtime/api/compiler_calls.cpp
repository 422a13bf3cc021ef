#include "runtime/api/compiler_calls.h"

#include <vector>

#include "image/check_abi.h"
#include "runtime/api/entry.h"
#include "runtime/checker/checker.h"
#include "runtime/core/managed_variables.h"

using namespace smelt::runtime;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t sharedBytes = 0;
  cudaStream_t stream = nullptr;
};

/// A stack, since working out a launch's arguments may launch another kernel. It has no destructor
/// because static objects launch kernels after the main thread's own variables are gone.
constexpr size_t maxNestedLaunches = 32;
thread_local Configuration configurations[maxNestedLaunches];
thread_local size_t pushed = 0;

Module* moduleOf(void** handle) { return reinterpret_cast<Module*>(handle); }

}  // namespace

void** __cudaRegisterFatBinary(const smelt::image::ModuleRecord* record) {
  if (record->version == smelt::image::checkedRecordVersion) checker::turnOn();
  return reinterpret_cast<void**>(Registry::instance().addModule(*record));
}

void __cudaRegisterFatBinaryEnd(void**) {}

void __cudaUnregisterFatBinary(void** module) {
  if (const std::shared_ptr<Context> context = existingContext()) {
    enter([&] { context->modules().unload(moduleOf(module)); });
  }
  Registry::instance().removeModule(moduleOf(module));
}

int __cudaRegisterFunction(void** module, const void* stub, const char* name, const char*, int,
                           void*, void*, void*, void*, int*) {
  Registry::instance().add(Registry::Kind::Kernel, stub, {moduleOf(module), name});
  return 0;
}

void __cudaRegisterVar(void** module, const void* shadow, const char* name, const char*,
                       int isExtern, size_t, int, int) {
  if (!isExtern)
    Registry::instance().add(Registry::Kind::Variable, shadow, {moduleOf(module), name});
}

void __cudaRegisterManagedVar(void** module, void** address, const void* initial, const char* name,
                              size_t bytes, unsigned alignment) {
  enter([&] {
    // Several files announce a template's variable.
    if (*address == nullptr) {
      *address = ManagedVariables::instance().add({static_cast<const std::byte*>(initial), bytes},
                                                  alignment);
    }
    Registry::instance().add(Registry::Kind::Variable, *address, {moduleOf(module), name, bytes});
    if (const std::shared_ptr<Context> context = existingContext())
      context->memory().adoptManagedVariables();
  });
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     cudaStream_t stream) {
  // A ring, because an exception among the arguments leaves an entry that is never popped.
  configurations[pushed++ % maxNestedLaunches] = {grid, block, sharedBytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                       cudaStream_t* stream) {
  // The stub launches whatever this returns, and an empty grid is refused.
  const bool isMissing = pushed == 0;
  const Configuration top =
      isMissing ? Configuration{.grid = 0} : configurations[--pushed % maxNestedLaunches];
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return isMissing ? cudaErrorMissingConfiguration : cudaSuccess;
}
