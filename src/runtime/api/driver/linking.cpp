// The driver API's linker. Linking needs the compiler, so it is nvJitLink's, loaded on first use.
#include <dlfcn.h>
#include <nvJitLink.h>

#include <filesystem>

#include "runtime/api/driver/contexts.h"
#include "runtime/api/driver/jit_logs.h"
#include "runtime/api/driver/loaded_module.h"
#include "runtime/support/settings.h"

using namespace smelt::runtime;
using namespace smelt::runtime::driver;

namespace {

void* openLinker() {
  using Path = std::filesystem::path;
  Dl_info runtime{};
  dladdr(reinterpret_cast<const void*>(&openLinker), &runtime);
  const Path self = runtime.dli_fname;
  const Path name = Path("libsmelt_nvrtc") += self.extension();
  std::vector<Path> places = {self.parent_path() / name, name};
  if (const Path toolkit = setting("CUDA_PATH"); !toolkit.empty())
    places.push_back(toolkit / "lib" / name);
  for (const Path& place : places) {
    if (void* library = dlopen(place.c_str(), RTLD_NOW)) return library;
  }
  failLoudly(cudaErrorJitCompilerNotFound, std::string("cuLinkComplete needs the compiler: ") +
                                               dlerror() + "; set CUDA_PATH to Smelt's folder");
}

void* findInLinker(const char* name) {
  static void* const library = openLinker();
  void* function = dlsym(library, name);
  require(function != nullptr, cudaErrorJitCompilerNotFound);
  return function;
}

#define SMELT_LINKER(function) reinterpret_cast<decltype(&(function))>(findInLinker(#function))

class Link {
 public:
  explicit Link(const JitLogs& logs) : logs_(logs) {}

  void add(CUjitInputType type, std::string bytes, const char* name) {
    // The linker judges objects and libraries.
    const bool isModule = type != CU_JIT_INPUT_OBJECT && type != CU_JIT_INPUT_LIBRARY;
    const bool isFinished = isModule && !readModule(bytes.c_str()).image.empty();
    inputs_.push_back({std::move(bytes), name != nullptr ? name : "", isFinished});
  }

  std::string& complete() {
    // Programs often pass one module through a link, and that needs no compiler.
    const bool isDone = inputs_.size() == 1 && inputs_.front().isFinished;
    return result_ = isDone ? inputs_.front().bytes : link();
  }

 private:
  struct Input {
    std::string bytes;
    std::string name;
    bool isFinished = false;
  };

  std::string link() const {
    nvJitLinkHandle linker = nullptr;
    require(SMELT_LINKER(nvJitLinkCreate)(&linker, 0, nullptr) == NVJITLINK_SUCCESS);
    const std::unique_ptr<nvJitLinkHandle, decltype(&nvJitLinkDestroy)> owner(
        &linker, SMELT_LINKER(nvJitLinkDestroy));
    const auto read = [&](const auto measure, const auto copy) {
      size_t bytes = 0;
      measure(linker, &bytes);
      std::vector<char> text(bytes + 1);
      copy(linker, text.data());
      return std::string(text.data());
    };
    const auto isAdded = [&](const Input& input) {
      return SMELT_LINKER(nvJitLinkAddData)(linker, NVJITLINK_INPUT_ANY, input.bytes.data(),
                                            input.bytes.size(),
                                            input.name.c_str()) == NVJITLINK_SUCCESS;
    };
    if (std::ranges::all_of(inputs_, isAdded) &&
        SMELT_LINKER(nvJitLinkComplete)(linker) == NVJITLINK_SUCCESS) {
      return read(SMELT_LINKER(nvJitLinkGetLinkedPtxSize), SMELT_LINKER(nvJitLinkGetLinkedPtx));
    }
    std::string log =
        read(SMELT_LINKER(nvJitLinkGetErrorLogSize), SMELT_LINKER(nvJitLinkGetErrorLog));
    logs_.setError(log);
    if (log.ends_with('\n')) log.pop_back();
    failLoudly(cudaErrorInvalidPtx, "cuLinkComplete: " + log);
  }

  JitLogs logs_;
  std::vector<Input> inputs_;
  std::string result_;
};

/// Never destroyed: static destructors may still call.
HandleTable<CUlinkState, Link>& links() {
  static auto* const table = new HandleTable<CUlinkState, Link>;
  return *table;
}

}  // namespace

CUresult cuLinkCreate(unsigned int count, CUjit_option* options, void** values, CUlinkState* link) {
  return enterDriver([&] {
    require(link != nullptr);
    *link = links().add(std::make_shared<Link>(JitLogs(count, options, values)));
  });
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void* data, size_t bytes,
                       const char* name, unsigned int, CUjit_option*, void**) {
  return enterDriver([&] {
    require(data != nullptr);
    links().find(link)->add(type, {static_cast<const char*>(data), bytes}, name);
  });
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char* path, unsigned int,
                       CUjit_option*, void**) {
  return enterDriver([&] { links().find(link)->add(type, readWholeFile(path), path); });
}

CUresult cuLinkComplete(CUlinkState link, void** module, size_t* bytes) {
  return enterDriver([&] {
    require(module != nullptr);
    std::string& text = links().find(link)->complete();
    *module = text.data();
    if (bytes != nullptr) *bytes = text.size() + 1;
  });
}

CUresult cuLinkDestroy(CUlinkState link) {
  return enterDriver([&] { links().remove(link); });
}
