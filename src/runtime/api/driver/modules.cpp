// The driver API's modules.
#include <fstream>
#include <sstream>
#include <utility>

#include "runtime/api/driver/contexts.h"
#include "runtime/api/driver/loaded_module.h"

using namespace smelt::runtime;
using namespace smelt::runtime::driver;

namespace {

/// Never destroyed: static destructors may still unload.
HandleTable<CUmodule, LoadedModule>& modules() {
  static auto* const table = new HandleTable<CUmodule, LoadedModule>;
  return *table;
}

const void* find(CUmodule module, Registry::Kind kind, const char* name) {
  require(name != nullptr);
  const void* address = modules().find(module)->find(kind, name);
  require(address != nullptr, cudaErrorSymbolNotFound);
  return address;
}

void emptyLogs(std::span<const CUjit_option> options, void** values) {
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i] != CU_JIT_INFO_LOG_BUFFER && options[i] != CU_JIT_ERROR_LOG_BUFFER) continue;
    // The option for a buffer's size has the next number.
    const auto size = std::ranges::find(options, static_cast<CUjit_option>(options[i] + 1));
    if (size != options.end() &&
        std::exchange(values[size - options.begin()], nullptr) != nullptr && values[i] != nullptr)
      *static_cast<char*>(values[i]) = '\0';
  }
}

}  // namespace

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return enterDriver([&] {
    require(module != nullptr && image != nullptr);
    const bool isCpu = currentContext()->info().format == smelt::image::CodeFormat::Cpu;
    *module = modules().add(std::make_shared<LoadedModule>(static_cast<const char*>(image), isCpu));
    own(*module, [handle = *module] { cuModuleUnload(handle); });
  });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned int count,
                            CUjit_option* options, void** values) {
  if (count != 0 && (options == nullptr || values == nullptr)) return CUDA_ERROR_INVALID_VALUE;
  emptyLogs({options, count}, values);
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  if (path == nullptr) return CUDA_ERROR_INVALID_VALUE;
  const std::ifstream file(path, std::ios::binary);
  if (!file) return CUDA_ERROR_FILE_NOT_FOUND;
  std::ostringstream text;
  text << file.rdbuf();
  return cuModuleLoadData(module, text.str().c_str());
}

CUresult cuModuleUnload(CUmodule module) {
  disown(module);
  return enterDriver([&] { modules().remove(module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return enterDriver([&] {
    output(function) =
        static_cast<CUfunction>(const_cast<void*>(find(module, Registry::Kind::Kernel, name)));
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* bytes, CUmodule module, const char* name) {
  return enterDriver([&] {
    const auto variable =
        currentContext()->modules().variable(find(module, Registry::Kind::Variable, name));
    if (pointer != nullptr) *pointer = reinterpret_cast<CUdeviceptr>(variable.devicePointer);
    if (bytes != nullptr) *bytes = variable.bytes;
  });
}
