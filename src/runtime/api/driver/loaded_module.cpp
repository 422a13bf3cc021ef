#include "runtime/api/driver/loaded_module.h"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/api/compiler_calls.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {
namespace {

[[noreturn]] void refuseForeign(const char* text) {
  const bool isBinary = *text == '\x7f' || *text == '\x50';  // A cubin is ELF; then a fat binary.
  failLoudly(isBinary ? cudaErrorNoKernelImageForDevice : cudaErrorInvalidPtx,
             "cannot load PTX or a cubin that another compiler made; build the module from its "
             "source, with smeltcc -ptx or NVRTC");
}

auto refusingDamage(const auto& read) {
  try {
    return read();
  } catch (const image::FormatError& error) {
    failLoudly(cudaErrorInvalidKernelImage, std::string("cannot load kernels: ") + error.what());
  }
}

template <class Named>
const void* addressOf(const std::vector<Named>& all, const std::string& name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  return found != all.end() ? &*found : nullptr;
}

}  // namespace

std::string readWholeFile(const char* path) {
  require(path != nullptr);
  const std::ifstream file(path, std::ios::binary);
  require(file.is_open(), cudaErrorFileNotFound);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

image::ModuleFile readModule(const char* text) {
  if (!image::isModule(text)) refuseForeign(text);
  return refusingDamage([&] { return image::parseModule(text); });
}

LoadedModule::LoadedModule(const char* text, bool needsCpuCode) {
  const image::ModuleFile file = readModule(text);
  if (file.image.empty()) {
    failLoudly(cudaErrorInvalidPtx,
               "a module uses what another defines; join them with nvJitLink or cuLinkComplete");
  }
  contents_ = std::make_shared<image::Image>(
      refusingDamage([&] { return image::decode(std::as_bytes(std::span(file.image))); }));
  Registry& registry = Registry::instance();
  module_ = registry.addModule(
      {.cpuKernels = needsCpuCode ? loadCpuCode(file.cpuLibrary) : nullptr}, contents_);
  for (const image::Kernel& kernel : contents_->kernels)
    registry.add(Registry::Kind::Kernel, &kernel, {module_, kernel.name});
  for (const image::Symbol& symbol : contents_->globals.symbols)
    registry.add(Registry::Kind::Variable, &symbol, {module_, symbol.name});
}

LoadedModule::~LoadedModule() { __cudaUnregisterFatBinary(reinterpret_cast<void**>(module_)); }

const void* LoadedModule::find(Registry::Kind kind, const std::string& name) const {
  return kind == Registry::Kind::Kernel ? addressOf(contents_->kernels, name)
                                        : addressOf(contents_->globals.symbols, name);
}

void LoadedModule::CloseLibrary::operator()(void* library) const { dlclose(library); }

/// The dynamic linker takes only files.
const image::CpuKernel* LoadedModule::loadCpuCode(const std::string& library) {
  std::string path = std::filesystem::temp_directory_path() / "smelt-module-XXXXXX";
  const int file = mkstemp(path.data());
  if (file < 0) failLoudly(cudaErrorOperatingSystem, "cannot create " + path + "; set TMPDIR");
  close(file);
  std::ofstream(path, std::ios::binary) << library;
  library_.reset(dlopen(path.c_str(), RTLD_NOW));
  unlink(path.c_str());
  const void* table = library_ ? dlsym(library_.get(), image::cpuKernelTableName) : nullptr;
  if (table == nullptr) {
    failLoudly(cudaErrorNoKernelImageForDevice,
               std::string("cannot load a module's CPU code: ") + dlerror());
  }
  return static_cast<const image::CpuKernel*>(table);
}

}  // namespace smelt::runtime
