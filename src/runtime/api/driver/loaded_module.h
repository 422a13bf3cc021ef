#pragma once

#include <memory>

#include "image/module_file.h"
#include "runtime/core/registry.h"

namespace smelt::runtime {

/// A module that the program has loaded while running. It announces its kernels and variables as a
/// program's own are announced, so that every call that takes one takes these.
class LoadedModule {
 public:
  /// Fails loudly if `text` is no module of ours.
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

  const image::CpuKernel* loadCpuCode();

  image::ModuleFile file_;
  std::unique_ptr<void, CloseLibrary> library_;
  /// Its kernels and symbols provide the addresses.
  image::Image contents_;
  Module* module_ = nullptr;
};

}  // namespace smelt::runtime
