// The driver API's modules.
#include "runtime/api/driver/contexts.h"
#include "runtime/api/driver/jit_logs.h"
#include "runtime/api/driver/loaded_module.h"

using namespace smelt::runtime;
using namespace smelt::runtime::driver;

namespace {

/// Never destroyed: static destructors may still unload.
HandleTable<CUmodule, LoadedModule>& modules() {
  static auto* const table = new HandleTable<CUmodule, LoadedModule>;
  return *table;
}

void load(CUmodule* module, const void* image) {
  require(module != nullptr && image != nullptr);
  const bool isCpu = currentContext()->info().format == smelt::image::CodeFormat::Cpu;
  *module = modules().add(std::make_shared<LoadedModule>(static_cast<const char*>(image), isCpu));
  own(*module, [handle = *module] { cuModuleUnload(handle); });
}

const void* find(CUmodule module, Registry::Kind kind, const char* name) {
  require(name != nullptr);
  const void* address = modules().find(module)->find(kind, name);
  require(address != nullptr, cudaErrorSymbolNotFound);
  return address;
}

}  // namespace

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return enterDriver([&] { load(module, image); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned int count,
                            CUjit_option* options, void** values) {
  return enterDriver([&] {
    const JitLogs emptied(count, options, values);
    load(module, image);
  });
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return enterDriver([&] { load(module, readWholeFile(path).c_str()); });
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
