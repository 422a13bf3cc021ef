#pragma once

#include <memory>

#include "image/module_file.h"
#include "runtime/core/registry.h"

namespace smelt::runtime {

/// Throws cudaErrorFileNotFound.
std::string readWholeFile(const char* path);

/// Fails loudly unless `text` is a module of ours.
image::ModuleFile readModule(const char* text);

/// A module that the program has loaded while running. It announces its kernels and variables as a
/// program's own are announced, so that every call that takes one takes these.
class LoadedModule {
 public:
  /// Fails loudly unless `text` is a finished module of ours.
  LoadedModule(const char* text, bool needsCpuCode);
  ~LoadedModule();
  LoadedModule(const LoadedModule&) = delete;
  LoadedModule& operator=(const LoadedModule&) = delete;

  /// The address under which it is registered; null if there is none of that name.
  const void* find(Registry::Kind kind, const std::string& name) const;

 private:
  struct CloseLibrary {
    void operator()(void* library) const;
  };

  const image::CpuKernel* loadCpuCode(const std::string& library);

  std::unique_ptr<void, CloseLibrary> library_;
  /// Its kernels and symbols provide the addresses.
  std::shared_ptr<const image::Image> contents_;
  Module* module_ = nullptr;
};

}  // namespace smelt::runtime
