// Finds libsmelt, or NVRTC, for a program that a host compiler has linked.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
/// Each CUDA object names the toolkit that compiled it, and being linked earlier, overrides this.
__attribute__((weak)) const char* __smelt_toolkit = SMELT_BUILD_FOLDER;

/// What each thunk calls. `address` keeps the answer.
void* SMELT_FINDER(void** address, const char* name);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

void* openInToolkit(const char* root) {
  if (root == nullptr) return nullptr;
  char path[4096];
  std::snprintf(path, sizeof path, "%s/lib/" SMELT_LIBRARY, root);
  return dlopen(path, RTLD_NOW);
}

void* openRuntime() {
  void* library = dlopen(SMELT_LIBRARY, RTLD_NOW);
  if (library == nullptr) library = dlopen(SMELT_ORIGIN "/" SMELT_LIBRARY, RTLD_NOW);
  if (library == nullptr) library = openInToolkit(std::getenv("CUDA_PATH"));
  return library != nullptr ? library : openInToolkit(__smelt_toolkit);
}

}  // namespace

void* SMELT_FINDER(void** address, const char* name) {
  void* function = __atomic_load_n(address, __ATOMIC_ACQUIRE);
  if (function != nullptr) return function;
  static void* opened = nullptr;
  void* library = __atomic_load_n(&opened, __ATOMIC_ACQUIRE);
  if (library == nullptr) library = openRuntime();
  if (library != nullptr) function = dlsym(library, name);
  if (function == nullptr) {
    std::fprintf(stderr, "smelt: cannot load the runtime: %s; set CUDA_PATH to Smelt's folder\n",
                 dlerror());
    std::_Exit(127);
  }
  __atomic_store_n(&opened, library, __ATOMIC_RELEASE);
  __atomic_store_n(address, function, __ATOMIC_RELEASE);
  return function;
}
